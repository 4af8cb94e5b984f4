//! Branches, loops and calls that take tensors and give them back.

use super::changes::Window;
use super::{Step, Tensor, Writer, listed};

#[derive(Clone)]
pub struct Function {
    name: usize,
    arguments: Vec<Tensor>,
    results: Vec<Tensor>,
    steps: Vec<Step>,
}

fn ids(tensors: &[Tensor]) -> Vec<usize> {
    tensors.iter().map(|tensor| tensor.id).collect()
}

fn names(tensors: &[Tensor]) -> String {
    listed(tensors, |tensor| format!("%v{}", tensor.id))
}

fn types(tensors: &[Tensor]) -> String {
    listed(tensors, Tensor::ty)
}

fn bindings(arguments: &[Tensor], values: &[Tensor]) -> String {
    listed(arguments.iter().zip(values), |(argument, value)| format!("%v{} = %v{}", argument.id, value.id))
}

impl Writer {
    /// The tensor, and sometimes a second one, which may be the same.
    fn with_company(&mut self, tensor: &Tensor) -> Vec<Tensor> {
        match self.below(4) {
            0 => vec![tensor.clone(), self.like(tensor)],
            1 => vec![tensor.clone(), self.any_tensor()],
            _ => vec![tensor.clone()],
        }
    }

    fn others(&mut self, models: &[Tensor]) -> Vec<Tensor> {
        models.iter().map(|model| self.another(model)).collect()
    }

    /// The contents of a region that takes `arguments`, and makes a successor of each of `tensors`.
    fn successors(&mut self, arguments: &[Tensor], tensors: &[Tensor]) -> Vec<Tensor> {
        self.scope.tensors.extend_from_slice(arguments);
        let mut next: Vec<_> = tensors.iter().map(|tensor| self.successor(tensor)).collect();
        if next.len() == 2 && next[0].is_like(&next[1]) && self.one_in(3) {
            next.swap(0, 1);
        }
        next
    }

    fn defined(&mut self, results: Vec<Tensor>) -> Tensor {
        self.scope.tensors.extend(results.iter().rev().cloned());
        results[0].clone()
    }

    pub fn branch(&mut self, tensor: &Tensor) -> Tensor {
        let scalar = self.scalar();
        let condition =
            self.value(&format!("arith.trunci %v{scalar} : i64 to i1"), move |state| vec![state.get(scalar)[0] & 1]);
        if self.one_in(5) {
            let (first, second) = (tensor.id, self.like(tensor).id);
            let op = format!("arith.select %v{condition}, %v{first}, %v{second} : {}", tensor.ty());
            return self.tensor(tensor, &op, move |state| state.get([second, first][state.get(condition)[0] as usize]));
        }
        let tensors = self.with_company(tensor);
        let (results, ty) = (self.others(&tensors), types(&tensors));
        let arms = [(); 2].map(|()| self.nested(false, |writer| writer.successors(&[], &tensors)));
        let [yes, no] =
            arms.each_ref().map(|(text, _, yielded)| format!("{{\n{text}scf.yield {} : {ty} }}", names(yielded)));
        let to = ids(&results);
        self.write(&format!("{} = scf.if %v{condition} -> ({ty}) {yes} else {no}", names(&results)), move |state| {
            let (_, steps, yielded) = &arms[1 - state.get(condition)[0] as usize];
            state.run(steps);
            state.assign(&to, &ids(yielded));
        });
        self.defined(results)
    }

    /// An `scf.for`, or an `scf.while` that also changes the tensors before it tests its counter.
    pub fn repeated(&mut self, tensor: &Tensor) -> Tensor {
        let initial = self.with_company(tensor);
        let [tested, carried, results] = [(); 3].map(|()| self.others(&initial));
        let (counter, turns, is_while, ty) =
            (self.new_id(), [0, 1, 2, 2, 3, 3][self.below(6)], self.one_in(4), types(&initial));
        let (test_text, test, forwarded) = match is_while {
            true => self.nested(false, |writer| writer.successors(&tested, &tested)),
            false => (String::new(), Vec::new(), tested.clone()),
        };
        let (text, steps, yielded) = self.nested(false, |writer| {
            let parity = writer
                .value(&format!("arith.remui %v{counter}, %c2 : index"), move |state| vec![state.get(counter)[0] % 2]);
            let number =
                writer.value(&format!("arith.index_cast %v{counter} : index to i64"), move |state| state.get(counter));
            writer.scope.counters.push(parity);
            writer.scope.scalars.push(number);
            writer.successors(&carried, &carried)
        });
        let op = match is_while {
            false => format!(
                "{} = scf.for %v{counter} = %c0 to %c{turns} step %c1 iter_args({}) -> ({ty}) {{\n{text}scf.yield {} : {ty} }}",
                names(&results),
                bindings(&carried, &initial),
                names(&yielded)
            ),
            true => format!(
                "%end{counter}, {} = scf.while (%i{counter} = %c0, {}) : (index, {ty}) -> (index, {ty}) {{\n{test_text}\
                 %more{counter} = arith.cmpi ult, %i{counter}, %c{turns} : index\n\
                 scf.condition(%more{counter}) %i{counter}, {} : index, {ty} }} do {{ ^bb0(%v{counter}: index, {}):\n{text}\
                 %next{counter} = arith.addi %v{counter}, %c1 : index\nscf.yield %next{counter}, {} : index, {ty} }}",
                names(&results),
                bindings(&tested, &initial),
                names(&forwarded),
                listed(&carried, |tensor| format!("%v{}: {}", tensor.id, tensor.ty())),
                names(&yielded)
            ),
        };
        let [initial, tested, forwarded, carried, yielded, to] =
            [&initial, &tested, &forwarded, &carried, &yielded, &results].map(|tensors| ids(tensors));
        self.write(&op, move |state| {
            state.assign(&tested, &initial);
            for turn in 0..turns {
                state.run(&test);
                state.assign(&carried, &forwarded);
                state.values.insert(counter, vec![turn]);
                state.run(&steps);
                state.assign(&tested, &yielded);
            }
            state.run(&test);
            state.assign(&to, &forwarded);
        });
        self.defined(results)
    }

    /// An `scf.forall` with a thread for each row.
    pub fn in_parallel(&mut self, tensor: &Tensor) -> Tensor {
        let (shared, result, thread, rows) =
            (self.another(tensor), self.another(tensor), self.new_id(), tensor.shape[0]);
        let window = Window::row(tensor, thread);
        let (text, steps, row) = self.nested(false, |writer| {
            let row = writer.extract_slice(&shared, window.clone());
            writer.successor(&row)
        });
        let (initial, to, ty) = (tensor.id, result.id, tensor.ty());
        let op = format!(
            "%v{to} = scf.forall (%v{thread}) in ({rows}) shared_outs(%v{0} = %v{initial}) -> {ty} {{\n{text}\
             scf.forall.in_parallel {{ tensor.parallel_insert_slice %v{1} into %v{0}{2} : {3} into {ty} }} }}",
            shared.id,
            row.id,
            window.text,
            row.ty()
        );
        self.write(&op, move |state| {
            state.assign(&[shared.id, to], &[initial, initial]);
            for number in 0..rows {
                state.values.insert(thread, vec![number as i64]);
                state.run(&steps);
                state.values.insert(to, window.inserted(state, row.id, to));
            }
        });
        self.defined(vec![result])
    }

    pub fn called(&mut self, tensor: &Tensor) -> Tensor {
        let fitting: Vec<_> =
            self.functions.iter().filter(|known| known.arguments[0].is_like(tensor)).cloned().collect();
        let callee = self.pick(&fitting).filter(|_| self.one_in(2)).unwrap_or_else(|| self.function(tensor));
        let mut arguments = vec![tensor.clone()];
        arguments.extend(callee.arguments[1..].iter().map(|model| self.like(model)));
        let results = self.others(&callee.results);
        let signature = format!("({}) -> ({})", types(&arguments), types(&results));
        let (op, to) = (
            format!("{} = func.call @f{}({}) : {signature}", names(&results), callee.name, names(&arguments)),
            ids(&results),
        );
        self.write(&op, move |state| {
            state.assign(&ids(&callee.arguments), &ids(&arguments));
            state.run(&callee.steps);
            state.assign(&to, &ids(&callee.results));
        });
        self.defined(results)
    }

    /// Its first argument and its first result have the model's type.
    fn function(&mut self, model: &Tensor) -> Function {
        let models = self.with_company(model);
        let (name, arguments) = (self.new_id(), self.others(&models));
        let (text, steps, results) = self.nested(true, |writer| {
            let first = writer.successors(&arguments, &arguments[..1]).remove(0);
            writer.with_company(&first)
        });
        let parameters = listed(&arguments, |tensor| format!("%v{}: {}", tensor.id, tensor.ty()));
        let (values, ty) = (names(&results), types(&results));
        self.module +=
            &format!("func.func private @f{name}({parameters}) -> ({ty}) {{\n{text}return {values} : {ty}\n}}\n");
        let function = Function { name, arguments, results, steps };
        self.functions.push(function.clone());
        function
    }
}
