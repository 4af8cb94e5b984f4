//! The ops that give a changed copy of a tensor, and the slices that they work on.

use super::{State, Tensor, Writer, listed};

/// A part of a tensor. In each dimension it starts at a number or at a counter.
#[derive(Clone)]
pub struct Window {
    /// `[offsets] [sizes] [strides]`
    pub text: String,
    pub part: Tensor,
    axes: Vec<Axis>,
}

#[derive(Clone, Copy)]
struct Axis {
    extent: usize,
    offset: usize,
    counter: Option<usize>,
    size: usize,
    stride: usize,
}

impl Window {
    /// Row `counter` of a tensor, with its rank.
    pub fn row(tensor: &Tensor, counter: usize) -> Self {
        let whole = |&extent: &usize| Axis { extent, offset: 0, counter: None, size: extent, stride: 1 };
        let mut axes: Vec<_> = tensor.shape.iter().map(whole).collect();
        (axes[0].counter, axes[0].size) = (Some(counter), 1);
        Self::new(axes, false, false)
    }

    fn new(axes: Vec<Axis>, is_dynamic: bool, drops_unit: bool) -> Self {
        let offsets = listed(&axes, |axis| axis.counter.map_or(axis.offset.to_string(), |id| format!("%v{id}")));
        let sizes = listed(&axes, |axis| format!("{}{}", if is_dynamic { "%c" } else { "" }, axis.size));
        let text = format!("[{offsets}] [{sizes}] [{}]", listed(&axes, |axis| axis.stride.to_string()));
        let mut shape: Vec<_> = axes.iter().map(|axis| axis.size).collect();
        if let (Some(unit), 2, false, true) =
            (shape.iter().position(|&size| size == 1), shape.len(), is_dynamic, drops_unit)
        {
            shape.remove(unit);
        }
        Self { text, part: Tensor { id: 0, shape, is_dynamic }, axes }
    }

    /// Where its elements are in the whole tensor.
    fn places(&self, state: &State) -> Vec<usize> {
        self.axes.iter().fold(vec![0], |outer, axis| {
            let offset = axis.counter.map_or(axis.offset, |id| state.get(id)[0] as usize);
            let within = |place: usize| (0..axis.size).map(move |i| place * axis.extent + offset + i * axis.stride);
            outer.into_iter().flat_map(within).collect()
        })
    }

    pub fn inserted(&self, state: &State, source: usize, dest: usize) -> Vec<i64> {
        let mut whole = state.get(dest);
        self.places(state).into_iter().zip(state.get(source)).for_each(|(place, x)| whole[place] = x);
        whole
    }
}

impl Writer {
    /// A tensor of the same type that is made from this one.
    pub fn changed(&mut self, tensor: &Tensor) -> Tensor {
        let (id, ty) = (tensor.id, tensor.ty());
        match self.below(if self.depth < 4 { 16 } else { 8 }) {
            0 | 1 => {
                let (scalar, (indices, place)) = (self.scalar(), self.element(tensor));
                self.tensor(tensor, &format!("tensor.insert %v{scalar} into %v{id}[{indices}] : {ty}"), move |state| {
                    let mut elements = state.get(id);
                    elements[place] = state.get(scalar)[0];
                    elements
                })
            }
            2 => {
                let (scalar, length) = (self.scalar(), tensor.len());
                let op = format!("linalg.fill ins(%v{scalar} : i64) outs(%v{id} : {ty}) -> {ty}");
                self.tensor(tensor, &op, move |state| state.get(scalar).repeat(length))
            }
            3 | 4 => {
                let (input, reads_output) = (self.like(tensor), !self.one_in(3));
                self.combined(&input, tensor, reads_output)
            }
            5 => {
                let empty = self.empty(tensor);
                self.combined(tensor, &empty, false)
            }
            6 | 7 => {
                let window = self.window(tensor);
                let source = self.like(&window.part);
                self.insert_slice(&source, tensor, window)
            }
            8..=10 => self.tiled(tensor),
            11 => self.branch(tensor),
            12 | 13 => self.repeated(tensor),
            14 => self.called(tensor),
            _ => self.in_parallel(tensor),
        }
    }

    /// Mostly a change of the tensor, after some other statements, and sometimes any tensor of its type.
    pub fn successor(&mut self, tensor: &Tensor) -> Tensor {
        (0..self.below(3)).for_each(|_| self.statement());
        let next = match self.below(8) {
            0 => tensor.clone(),
            1 => self.like(tensor),
            _ => self.changed(tensor),
        };
        (0..self.below(3) / 2).for_each(|_| self.statement());
        next
    }

    /// A `linalg.generic`, which may read its input backward, and may read one more element in its body.
    pub fn combined(&mut self, input: &Tensor, output: &Tensor, reads_output: bool) -> Tensor {
        let (rank, ty, columns) = (input.shape.len(), input.ty(), input.shape[input.shape.len() - 1]);
        let (is_backward, extra) = (self.one_in(4), if self.one_in(6) { Some(self.like(output)) } else { None });
        let (indices, place) = self.element(output);
        let rows = ["", "i, "][rank - 1];
        let read = if is_backward { format!("{} - j", columns - 1) } else { "j".to_owned() };
        let addend = match &extra {
            Some(extra) => format!("tensor.extract %v{}[{indices}] : {ty}", extra.id),
            None => "arith.constant 1 : i64".to_owned(),
        };
        let op = format!(
            "linalg.generic {{indexing_maps = [affine_map<({rows}j) -> ({rows}{read})>, affine_map<({rows}j) -> ({rows}j)>], \
             iterator_types = [{}]}} ins(%v{} : {ty}) outs(%v{} : {ty}) {{ ^bb0(%x: i64, %old: i64): %addend = {addend} \
             %twice = arith.addi %x, %x : i64 %thrice = arith.addi %twice, {} : i64 \
             %new = arith.addi %thrice, %addend : i64 linalg.yield %new : i64 }} -> {ty}",
            vec!["\"parallel\""; rank].join(", "),
            input.id,
            output.id,
            if reads_output { "%old" } else { "%x" },
        );
        let (input, old) = (input.id, output.id);
        self.tensor(output, &op, move |state| {
            let (input, old) = (state.get(input), state.get(old));
            let addend = extra.as_ref().map_or(1, |extra| state.get(extra.id)[place]);
            let element = |i: usize| {
                let x = input[if is_backward { i / columns * columns + columns - 1 - i % columns } else { i }];
                x.wrapping_mul(2).wrapping_add(if reads_output { old[i] } else { x }).wrapping_add(addend)
            };
            (0..input.len()).map(element).collect()
        })
    }

    fn window(&mut self, tensor: &Tensor) -> Window {
        let counters = self.scope.counters.clone();
        let axis = |&extent: &usize| {
            let size = (extent >> [0, 1, 1, 2][self.below(4)]).max(1);
            let stride = if 2 * size <= extent && self.one_in(4) { 2 } else { 1 };
            let room = extent - (size - 1) * stride;
            let counter = self.pick(&counters).filter(|_| room > 1 && self.one_in(2));
            Axis { extent, offset: self.below(room), counter, size, stride }
        };
        Window::new(tensor.shape.iter().map(axis).collect(), self.one_in(4), self.one_in(2))
    }

    pub fn slice(&mut self, tensor: &Tensor) -> Tensor {
        let window = self.window(tensor);
        self.extract_slice(tensor, window)
    }

    pub fn extract_slice(&mut self, tensor: &Tensor, window: Window) -> Tensor {
        let (id, part) = (tensor.id, window.part.clone());
        let op = format!("tensor.extract_slice %v{id}{} : {} to {}", window.text, tensor.ty(), part.ty());
        self.tensor(&part, &op, move |state| {
            window.places(state).iter().map(|&place| state.values[&id][place]).collect()
        })
    }

    fn insert_slice(&mut self, source: &Tensor, dest: &Tensor, window: Window) -> Tensor {
        let (from, to) = (source.id, dest.id);
        let op =
            format!("tensor.insert_slice %v{from} into %v{to}{} : {} into {}", window.text, source.ty(), dest.ty());
        self.tensor(dest, &op, move |state| window.inserted(state, from, to))
    }

    /// Takes a slice, changes it, and puts it back: mostly in the same tensor, and mostly in the same place.
    fn tiled(&mut self, tensor: &Tensor) -> Tensor {
        let window = self.window(tensor);
        let part = self.extract_slice(tensor, window.clone());
        self.depth += 1;
        let part = self.successor(&part);
        self.depth -= 1;
        let dest = if self.one_in(6) { self.like(tensor) } else { tensor.clone() };
        let other = Some(self.window(tensor)).filter(|other| other.part.is_like(&part));
        self.insert_slice(&part, &dest, other.unwrap_or(window))
    }
}
