//! Dominance between the blocks of a region, by the semi-NCA algorithm, without recursion.

use crate::{Block, Body, Region};

/// With more, growing the tables of a search would cost more than making them large at once.
const MANY_BLOCKS: usize = 1000;

#[derive(Default)]
pub struct Dominators {
    /// By block: the numbers of its subtree of the dominator tree, itself first. Empty if it cannot be reached.
    subtrees: Vec<(u32, u32)>,
    /// By block: one more than its place in the depth-first order.
    places: Vec<u32>,
    /// Kept from region to region for its buffers.
    search: DominatorSearch,
}

impl Dominators {
    pub fn new(body: &Body) -> Self {
        Self {
            subtrees: vec![(0, 0); body.block_count()],
            places: vec![0; body.block_count()],
            search: DominatorSearch::default(),
        }
    }

    #[inline]
    pub fn is_reachable(&self, block: Block) -> bool {
        self.places[block.index()] != 0
    }

    /// A block's place in a walk down the dominator tree of its region.
    #[inline]
    pub fn preorder(&self, block: Block) -> u32 {
        self.subtrees[block.index()].0
    }

    /// Both must be in one region that has been added.
    #[inline]
    pub fn dominates(&self, above: Block, below: Block) -> bool {
        let (first, end) = self.subtrees[above.index()];
        (first..end).contains(&self.subtrees[below.index()].0)
    }

    /// [`Dominators::add_region`] in a body that has changed. Gives each block that can be reached, but the entry, with
    /// its immediate dominator.
    pub fn renew_region(&mut self, body: &Body, region: Region) -> impl Iterator<Item = (Block, Block)> {
        self.subtrees.resize(body.block_count(), (0, 0));
        self.places.resize(body.block_count(), 0);
        body.blocks(region).for_each(|block| (self.subtrees[block.index()], self.places[block.index()]) = ((0, 0), 0));
        self.add_region(body, region);
        let DominatorSearch { blocks, nodes, .. } = &self.search;
        blocks.iter().zip(nodes).skip(1).map(|(&block, node)| (block, blocks[node.idom]))
    }

    pub fn add_region(&mut self, body: &Body, region: Region) {
        self.search(body, region);
        self.search.find_immediate_dominators();
        let (blocks, nodes) = (&self.search.blocks, &mut self.search.nodes);
        // A block's dominator comes before it in the order, so two plain loops size and then number the subtrees.
        for node in (1..nodes.len()).rev() {
            let Vertex { idom, size, .. } = nodes[node];
            nodes[idom].size += size;
        }
        for (node, block) in blocks.iter().enumerate() {
            let Vertex { idom, size, .. } = nodes[node];
            let first = nodes[idom].next_free;
            nodes[idom].next_free += size;
            nodes[node].next_free = first + 1;
            self.subtrees[block.index()] = (first, first + size);
        }
    }

    fn search(&mut self, body: &Body, region: Region) {
        let DominatorSearch { blocks, nodes, edges, stack, .. } = &mut self.search;
        blocks.clear();
        nodes.clear();
        edges.clear();
        edges.push((0, 0));
        if body.block_count() > MANY_BLOCKS {
            blocks.reserve(body.block_count());
            nodes.reserve(body.block_count());
            edges.reserve(2 * body.block_count());
        }
        stack.push((body.entry(region), 0));
        while let Some((block, from)) = stack.pop() {
            let (place, node) = (&mut self.places[block.index()], nodes.len());
            if *place == 0 {
                let successors = body.successors(body.last_op(block)).iter();
                stack.extend(successors.filter(|&&next| body.region_of(next) == region).map(|&next| (next, node)));
                blocks.push(block);
                nodes.push(Vertex {
                    idom: from,
                    ancestor: from,
                    semi: node,
                    least: node,
                    size: 1,
                    ..Vertex::default()
                });
                *place = nodes.len() as u32;
            }
            let earlier = std::mem::replace(&mut nodes[*place as usize - 1].last_edge, edges.len());
            edges.push((from, earlier));
        }
    }
}

/// Blocks go by their place in depth-first order.
#[derive(Default)]
struct DominatorSearch {
    blocks: Vec<Block>,
    nodes: Vec<Vertex>,
    /// Each a source, and the edge before with the same target. Edge zero is none.
    edges: Vec<(usize, usize)>,
    stack: Vec<(Block, usize)>,
    path: Vec<usize>,
}

#[derive(Clone, Copy, Default)]
struct Vertex {
    last_edge: usize,
    /// At first its parent in the search.
    idom: usize,
    semi: usize,
    /// Once it is finished: a node above it, and the least semidominator on the way there.
    ancestor: usize,
    least: usize,
    /// Of its subtree of the dominator tree.
    size: u32,
    next_free: u32,
}

impl DominatorSearch {
    fn find_immediate_dominators(&mut self) {
        let Self { nodes, edges, path, .. } = self;
        for node in (0..nodes.len()).rev() {
            let mut edge = nodes[node].last_edge;
            while edge != 0 {
                let source;
                (source, edge) = edges[edge];
                let mut above = source;
                while above > node && nodes[above].ancestor > node {
                    path.push(above);
                    above = nodes[above].ancestor;
                }
                while let Some(below) = path.pop() {
                    let Vertex { least, ancestor, .. } = nodes[nodes[below].ancestor];
                    (nodes[below].least, nodes[below].ancestor) = (nodes[below].least.min(least), ancestor);
                }
                nodes[node].semi = nodes[node].semi.min(nodes[source].least);
            }
            nodes[node].least = nodes[node].semi;
        }
        for node in 1..nodes.len() {
            while nodes[node].idom > nodes[node].semi {
                nodes[node].idom = nodes[nodes[node].idom].idom;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::NewOp;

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
