//! Seeded random programs on tensors, whose slices, loops, branches and calls tempt bufferization to write in place.
//!
//! Each op is written together with a step that does the same on plain vectors. So the checksum that `@main` must return
//! is known without any compiler.

use std::collections::HashMap;
use std::rc::Rc;

use super::kernels::Random;

#[path = "tensors/changes.rs"]
mod changes;
#[path = "tensors/control.rs"]
mod control;

/// A program of about `size` statements, and what its `@main() -> i64` returns.
pub fn generate(size: usize, seed: u64) -> (String, i64) {
    let mut writer = Writer { random: Random(seed), ..Writer::default() };
    let (body, steps, ()) = writer.nested(true, |writer| {
        (0..size).for_each(|_| writer.statement());
        (0..3).for_each(|_| writer.observe());
    });
    let mut state = State::default();
    state.run(&steps);
    let end =
        "%cell = memref.get_global @sum : memref<i64>\n%sum = memref.load %cell[] : memref<i64>\nreturn %sum : i64";
    (format!("{}{}func.func @main() -> i64 {{\n{body}{end}\n}}\n", prelude(), writer.module), state.checksum)
}

/// `@observe1` and `@observe2` fold a tensor of that rank into the checksum.
fn prelude() -> String {
    let observe = |rank: usize| {
        let (ty, loops) = (format!("tensor<{}i64>", "?x".repeat(rank)), ["i", "i, j"][rank - 1]);
        let kinds = vec!["\"reduction\""; rank].join(", ");
        format!(
            "func.func @observe{rank}(%t: {ty}) {{
  %cell = memref.get_global @sum : memref<i64>
  %old = memref.load %cell[] : memref<i64>
  %start = tensor.from_elements %old : tensor<i64>
  %factor = arith.constant 31 : i64
  %end = linalg.generic {{indexing_maps = [affine_map<({loops}) -> ({loops})>, affine_map<({loops}) -> ()>],
                         iterator_types = [{kinds}]}} ins(%t : {ty}) outs(%start : tensor<i64>) {{
  ^bb0(%x: i64, %sum: i64):
    %scaled = arith.muli %sum, %factor : i64
    %next = arith.addi %scaled, %x : i64
    linalg.yield %next : i64
  }} -> tensor<i64>
  %new = tensor.extract %end[] : tensor<i64>
  memref.store %new, %cell[] : memref<i64>
  return
}}\n"
        )
    };
    format!("memref.global \"private\" @sum : memref<i64> = dense<0>\n{}{}", observe(1), observe(2))
}

/// Values go by their numbers. A scalar is one element.
#[derive(Default)]
struct State {
    values: HashMap<usize, Vec<i64>>,
    checksum: i64,
}

type Step = Rc<dyn Fn(&mut State)>;

impl State {
    fn run(&mut self, steps: &[Step]) {
        steps.iter().for_each(|step| step(self));
    }

    fn get(&self, value: usize) -> Vec<i64> {
        self.values[&value].clone()
    }

    /// Gives each of some values what the other in its place had before.
    fn assign(&mut self, to: &[usize], from: &[usize]) {
        let contents: Vec<_> = from.iter().map(|&value| self.get(value)).collect();
        self.values.extend(to.iter().copied().zip(contents));
    }
}

/// Of rank 1 or 2. If it is dynamic, its type hides all its sizes.
#[derive(Clone, PartialEq)]
struct Tensor {
    id: usize,
    shape: Vec<usize>,
    is_dynamic: bool,
}

impl Tensor {
    fn ty(&self) -> String {
        let size = |size: &usize| if self.is_dynamic { "?x".to_owned() } else { format!("{size}x") };
        format!("tensor<{}i64>", self.shape.iter().map(size).collect::<String>())
    }

    fn len(&self) -> usize {
        self.shape.iter().product()
    }

    fn is_like(&self, other: &Self) -> bool {
        self.shape == other.shape && self.is_dynamic == other.is_dynamic
    }
}

/// What the ops at some place can use.
#[derive(Clone, Default)]
struct Scope {
    tensors: Vec<Tensor>,
    /// Results of `tensor.empty`, which are only overwritten.
    empties: Vec<Tensor>,
    scalars: Vec<usize>,
    /// Indices that are 0 or 1.
    counters: Vec<usize>,
}

#[derive(Default)]
struct Writer {
    random: Random,
    next_id: usize,
    depth: usize,
    scope: Scope,
    text: String,
    steps: Vec<Step>,
    module: String,
    functions: Vec<control::Function>,
}

fn listed<T>(items: impl IntoIterator<Item = T>, show: impl Fn(T) -> String) -> String {
    items.into_iter().map(show).collect::<Vec<_>>().join(", ")
}

impl Writer {
    fn below(&mut self, limit: usize) -> usize {
        self.random.between(0, limit as i64 - 1) as usize
    }

    fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    /// Mostly a recent one, so that the others die and their buffers can be reused.
    fn pick<T: Clone>(&mut self, items: &[T]) -> Option<T> {
        let reach = if self.one_in(3) { items.len() } else { items.len().min(3) };
        (reach > 0).then(|| items[items.len() - 1 - self.below(reach)].clone())
    }

    fn new_id(&mut self) -> usize {
        self.next_id += 1;
        self.next_id
    }

    fn write(&mut self, line: &str, step: impl Fn(&mut State) + 'static) {
        self.text += &format!("{}{line}\n", "  ".repeat(self.depth));
        self.steps.push(Rc::new(step));
    }

    fn value(&mut self, op: &str, compute: impl Fn(&State) -> Vec<i64> + 'static) -> usize {
        let id = self.new_id();
        self.write(&format!("%v{id} = {op}"), move |state| _ = state.values.insert(id, compute(state)));
        id
    }

    /// Writes an op that gives a tensor of the model's type.
    fn tensor(&mut self, model: &Tensor, op: &str, compute: impl Fn(&State) -> Vec<i64> + 'static) -> Tensor {
        let tensor = Tensor { id: self.value(op, compute), ..model.clone() };
        self.scope.tensors.push(tensor.clone());
        tensor
    }

    /// A tensor that a region or an op with several results is about to define.
    fn another(&mut self, model: &Tensor) -> Tensor {
        Tensor { id: self.new_id(), ..model.clone() }
    }

    /// The text and the steps of a region.
    fn nested<T>(&mut self, is_function: bool, fill: impl FnOnce(&mut Self) -> T) -> (String, Vec<Step>, T) {
        let (text, steps, scope) =
            (std::mem::take(&mut self.text), std::mem::take(&mut self.steps), self.scope.clone());
        self.depth += 1;
        if is_function {
            self.scope = Scope::default();
            self.text = (0..=16).map(|n| format!("  %c{n} = arith.constant {n} : index\n")).collect();
        }
        let result = fill(self);
        (self.depth, self.scope) = (self.depth - 1, scope);
        (std::mem::replace(&mut self.text, text), std::mem::replace(&mut self.steps, steps), result)
    }

    fn statement(&mut self) {
        let tensor = self.any_tensor();
        match self.below(12) {
            0 | 1 => self.observe(),
            2 => _ = self.slice(&tensor),
            3 => _ = self.reshaped(&tensor),
            4 => _ = self.cast(&tensor, !tensor.is_dynamic),
            5 => _ = self.new_tensor(),
            _ => _ = self.changed(&tensor),
        }
    }

    fn observe(&mut self) {
        let tensor = self.any_tensor();
        let tensor = self.cast(&tensor, true);
        let call = format!("func.call @observe{}(%v{}) : ({}) -> ()", tensor.shape.len(), tensor.id, tensor.ty());
        self.write(&call, move |state| {
            state.checksum =
                state.get(tensor.id).iter().fold(state.checksum, |sum, x| sum.wrapping_mul(31).wrapping_add(*x));
        });
    }

    fn scalar(&mut self) -> usize {
        let (number, scalars) = (self.below(1000) as i64, self.scope.scalars.clone());
        let scalar = match (self.below(3), self.pick(&scalars)) {
            (0, Some(known)) => known,
            (1, _) if !self.scope.tensors.is_empty() => {
                let tensor = self.any_tensor();
                let (indices, place) = self.element(&tensor);
                let op = format!("tensor.extract %v{}[{indices}] : {}", tensor.id, tensor.ty());
                self.value(&op, move |state| vec![state.get(tensor.id)[place]])
            }
            _ => self.value(&format!("arith.constant {number} : i64"), move |_| vec![number]),
        };
        self.scope.scalars.push(scalar);
        scalar
    }

    /// The indices of some element, and its place in the row-major order.
    fn element(&mut self, tensor: &Tensor) -> (String, usize) {
        let (place, columns) = (self.below(tensor.len()), tensor.shape[tensor.shape.len() - 1]);
        let indices = [place / columns, place % columns];
        (listed(&indices[2 - tensor.shape.len()..], |index| format!("%c{index}")), place)
    }

    fn any_tensor(&mut self) -> Tensor {
        let tensors = self.scope.tensors.clone();
        self.pick(&tensors).unwrap_or_else(|| self.new_tensor())
    }

    /// Some tensor of the model's type.
    fn like(&mut self, model: &Tensor) -> Tensor {
        let fitting: Vec<_> = self.scope.tensors.iter().filter(|other| other.shape == model.shape).cloned().collect();
        let found = self.pick(&fitting).filter(|_| !self.one_in(8)).unwrap_or_else(|| self.made(&model.shape));
        self.cast(&found, model.is_dynamic)
    }

    fn new_tensor(&mut self) -> Tensor {
        let shapes: [&[usize]; 5] = [&[4], &[8], &[2, 2], &[2, 4], &[4, 4]];
        let shape = shapes[self.below(shapes.len())];
        self.made(shape)
    }

    fn made(&mut self, shape: &[usize]) -> Tensor {
        let model = Tensor { id: 0, shape: shape.to_vec(), is_dynamic: false };
        let numbers: Vec<i64> = (0..model.len()).map(|_| self.below(1000) as i64).collect();
        let rows = listed(numbers.chunks(shape[shape.len() - 1]), |row| format!("{row:?}"));
        let rows = if shape.len() == 1 { rows } else { format!("[{rows}]") };
        let constant =
            self.tensor(&model, &format!("arith.constant dense<{rows}> : {}", model.ty()), move |_| numbers.clone());
        if self.one_in(4) {
            return constant;
        }
        let empty = self.empty(&model);
        self.combined(&constant, &empty, false)
    }

    /// One that is there already is taken again, as after CSE.
    fn empty(&mut self, model: &Tensor) -> Tensor {
        if let Some(known) = self.scope.empties.iter().find(|known| known.is_like(model)).cloned()
            && !self.one_in(3)
        {
            return known;
        }
        let sizes = if model.is_dynamic { listed(&model.shape, |size| format!("%c{size}")) } else { String::new() };
        let length = model.len();
        let id = self.value(&format!("tensor.empty({sizes}) : {}", model.ty()), move |_| vec![0; length]);
        self.scope.empties.push(Tensor { id, ..model.clone() });
        Tensor { id, ..model.clone() }
    }

    fn cast(&mut self, tensor: &Tensor, is_dynamic: bool) -> Tensor {
        if tensor.is_dynamic == is_dynamic {
            return tensor.clone();
        }
        let (id, model) = (tensor.id, Tensor { is_dynamic, ..tensor.clone() });
        self.tensor(&model, &format!("tensor.cast %v{id} : {} to {}", tensor.ty(), model.ty()), move |state| {
            state.get(id)
        })
    }

    fn reshaped(&mut self, tensor: &Tensor) -> Tensor {
        let (source, length) = (self.cast(tensor, false), tensor.len());
        let rows = if length.is_multiple_of(2) { 2 } else { 1 };
        let (name, shape, sizes) = match source.shape.len() {
            1 => ("expand", vec![rows, length / rows], format!(" output_shape [{rows}, {}]", length / rows)),
            _ => ("collapse", vec![length], String::new()),
        };
        let model = Tensor { shape, ..source.clone() };
        let op = format!("tensor.{name}_shape %v{} [[0, 1]]{sizes} : {} into {}", source.id, source.ty(), model.ty());
        self.tensor(&model, &op, move |state| state.get(source.id))
    }
}
