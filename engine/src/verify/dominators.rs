//! Dominance between the blocks of a region, by the semi-NCA algorithm, without recursion.

use crate::ir::{Block, Body, Region};

pub(crate) struct Dominators {
    /// By block: the numbers of its subtree of the dominator tree, itself first. Empty if it cannot be reached.
    subtrees: Vec<(u32, u32)>,
    /// By block: one more than its place in the depth-first order.
    places: Vec<u32>,
}

impl Dominators {
    pub fn new(body: &Body) -> Self {
        Self { subtrees: vec![(0, 0); body.block_count()], places: vec![0; body.block_count()] }
    }

    pub fn is_reachable(&self, block: Block) -> bool {
        self.places[block.index()] != 0
    }

    /// A block's place in a walk down the dominator tree of its region.
    pub fn preorder(&self, block: Block) -> u32 {
        self.subtrees[block.index()].0
    }

    /// Both must be in one region that has been added.
    pub fn dominates(&self, above: Block, below: Block) -> bool {
        let (first, end) = self.subtrees[above.index()];
        (first..end).contains(&self.subtrees[below.index()].0)
    }

    pub fn add_region(&mut self, body: &Body, region: Region) {
        let Search { blocks, parents, mut edges } = self.search(body, region);
        edges.sort_unstable();
        let idoms = immediate_dominators(&parents, &edges);
        // A block's dominator comes before it in the order, so two plain loops size and then number the subtrees.
        let mut sizes = vec![1; blocks.len()];
        for node in (1..blocks.len()).rev() {
            sizes[idoms[node]] += sizes[node];
        }
        let mut next_free = vec![0; blocks.len()];
        for (node, block) in blocks.iter().enumerate() {
            let first = next_free[idoms[node]];
            next_free[idoms[node]] += sizes[node];
            next_free[node] = first + 1;
            self.subtrees[block.index()] = (first, first + sizes[node]);
        }
    }

    fn search(&mut self, body: &Body, region: Region) -> Search {
        let mut search = Search { blocks: Vec::new(), parents: Vec::new(), edges: Vec::new() };
        let mut stack = vec![(body.entry(region), 0)];
        while let Some((block, from)) = stack.pop() {
            if !self.is_reachable(block) {
                let successors = body
                    .successors(body.last_op(block))
                    .iter()
                    .filter(|&&successor| body.region_of(successor) == region);
                stack.extend(successors.map(|&successor| (successor, search.blocks.len())));
                search.blocks.push(block);
                search.parents.push(from);
                self.places[block.index()] = search.blocks.len() as u32;
            }
            search.edges.push((self.places[block.index()] as usize - 1, from));
        }
        search
    }
}

/// Blocks go by their place in depth-first order.
struct Search {
    blocks: Vec<Block>,
    parents: Vec<usize>,
    /// Each a target and a source.
    edges: Vec<(usize, usize)>,
}

/// `edges` is sorted by target.
fn immediate_dominators(parents: &[usize], edges: &[(usize, usize)]) -> Vec<usize> {
    let mut semis: Vec<usize> = (0..parents.len()).collect();
    // The least semidominator on the way from each finished node up to its entry in `ancestors`.
    let (mut least, mut ancestors, mut path) = (semis.clone(), parents.to_vec(), Vec::new());
    for group in edges.chunk_by(|a, b| a.0 == b.0).rev() {
        let node = group[0].0;
        for &(_, source) in group {
            let mut above = source;
            while above > node && ancestors[above] > node {
                path.push(above);
                above = ancestors[above];
            }
            while let Some(below) = path.pop() {
                least[below] = least[below].min(least[ancestors[below]]);
                ancestors[below] = ancestors[ancestors[below]];
            }
            semis[node] = semis[node].min(least[source]);
        }
        least[node] = semis[node];
    }
    let mut idoms = parents.to_vec();
    for node in 1..parents.len() {
        while idoms[node] > semis[node] {
            idoms[node] = idoms[idoms[node]];
        }
    }
    idoms
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::NewOp;

    /// The definition: every path from the entry to `below` passes `above`.
    fn dominates_by_search(edges: &[Vec<usize>], above: usize, below: usize) -> bool {
        let (mut seen, mut stack) = (vec![false; edges.len()], vec![0]);
        while let Some(node) = stack.pop() {
            if node != above && !std::mem::replace(&mut seen[node], true) {
                stack.extend(&edges[node]);
            }
        }
        !seen[below]
    }

    #[test]
    fn agrees_with_the_definition_on_random_graphs() {
        let mut seed = 1u64;
        let mut random = |limit: usize| {
            seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            (seed >> 33) as usize % limit
        };
        for _ in 0..500 {
            let count = 2 + random(12);
            let edges: Vec<Vec<usize>> =
                (0..count).map(|_| (0..random(4)).map(|_| 1 + random(count - 1)).collect()).collect();
            let mut body = Body::default();
            let region = body.new_region();
            let blocks: Vec<Block> = (0..count).map(|_| body.new_block()).collect();
            for (&block, targets) in blocks.iter().zip(&edges) {
                let successors: Vec<Block> = targets.iter().map(|&target| blocks[target]).collect();
                let branch = body.new_op(&NewOp { successors: &successors, ..NewOp::default() });
                body.append_block(region, block);
                body.append_op(block, branch);
            }
            let mut dominators = Dominators::new(&body);
            dominators.add_region(&body, region);
            for below in (0..count).filter(|&below| dominators.is_reachable(blocks[below])) {
                for above in 0..count {
                    assert_eq!(
                        dominators.dominates(blocks[above], blocks[below]),
                        dominates_by_search(&edges, above, below),
                        "{above} over {below} in {edges:?}"
                    );
                }
            }
        }
    }
}
