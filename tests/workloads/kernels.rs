//! Seeded random programs over memrefs, in func, arith, scf and memref.
//!
//! Each is well defined, and its `@main` returns an `i64` checksum of all that it stored and loaded. The same shape,
//! size and seed give the same text on every machine.

#[path = "algebra.rs"]
mod algebra;

#[derive(Clone, Copy, Debug)]
pub enum Shape {
    /// One function for each kernel, which `@main` calls in turn.
    Kernels,
    /// Every kernel inside `@main`.
    Giant,
    /// As `Kernels`, but each is an integer expression that can be simplified.
    Algebra,
}

/// Writes a program of `size` kernels.
pub fn generate(shape: Shape, size: usize, seed: u64) -> String {
    let mut module = Module { random: Random(seed), text: String::new() };
    let mut main = Function::default();
    let mut sum = main.constant(seed.cast_signed(), "i64");
    for id in 0..size {
        sum = match shape {
            Shape::Giant => module.kernel(&mut main, sum, id),
            Shape::Kernels | Shape::Algebra => {
                let mut work = Function::default();
                let result = if let Shape::Algebra = shape {
                    let value = algebra::expression(&mut work, &mut module.random, "%sum");
                    module.mix(&mut work, "%sum", &value)
                } else {
                    module.kernel(&mut work, "%sum".into(), id)
                };
                module.define(&format!("@work{id}(%sum: i64)"), &work, &result);
                main.op(&format!("func.call @work{id}({sum}) : (i64) -> i64"))
            }
        };
    }
    module.define("@main()", &main, &sum);
    module.text
}

struct Module {
    random: Random,
    text: String,
}

impl Module {
    /// Allocates a buffer, fills it, views it some other way, and folds the view into `sum`.
    fn kernel(&mut self, f: &mut Function, sum: String, id: usize) -> String {
        let rank = self.random.pick(&[0, 1, 1, 2, 2, 2, 3, 3, 4]);
        let element = self.random.pick(&["i8", "i16", "i32", "i64", "f32", "f64"]);
        let sizes: Vec<_> = (0..rank).map(|_| self.random.between(2, 5)).collect();
        let shape: Vec<_> = sizes.iter().map(|&size| self.random.pick(&[Some(size), None])).collect();
        let dynamic = sizes.iter().zip(&shape).filter(|(_, known)| known.is_none());
        let dynamic = dynamic.map(|(&size, _)| f.constant(size, "index")).collect::<Vec<_>>().join(", ");
        let alignment = self.random.pick(&["", "", " {alignment = 64 : i64}"]);
        let buffer = f.buffer(&format!("memref.alloc({dynamic}){alignment} :"), &shape, element, "");

        let mut sum = f.sweep(&buffer, sum, &[], &mut |f, sum, place| {
            let salt = f.constant(self.random.between(1, 999), "i64");
            let sum = self.mix(f, &sum, &salt);
            let value = f.narrow(&sum, element);
            f.line(&format!("memref.store {value}, {place}"));
            sum
        });

        let Buffer { name, ty, .. } = &buffer;
        let mut owned = vec![buffer.clone()];
        let view = match self.random.pick(&["plain", "unranked", "copy", "strided", "global"]) {
            "unranked" => {
                let erased = f.op(&format!("memref.cast {name} : {ty} to memref<*x{element}>"));
                f.buffer(&format!("memref.cast {erased} : memref<*x{element}> to"), &vec![None; rank], element, "")
            }
            "copy" => {
                let copy = f.buffer("memref.alloc() :", &sizes.into_iter().map(Some).collect::<Vec<_>>(), element, "");
                f.line(&format!("memref.copy {name}, {} : {ty} to {}", copy.name, copy.ty));
                owned.push(copy.clone());
                copy
            }
            "strided" if rank > 0 => {
                let [offset, size, stride] = [1, sizes.iter().product::<i64>() / 2, 2].map(|n| f.constant(n, "index"));
                let layout = format!("offset: [{offset}], sizes: [{size}], strides: [{stride}]");
                let cast = format!("memref.reinterpret_cast {name} to {layout} : {ty} to");
                f.buffer(&cast, &[None], element, ", strided<[?], offset: ?>")
            }
            "global" => {
                let values = [(); 4].map(|()| self.random.between(-99, 99));
                self.text +=
                    &format!("memref.global \"private\" constant @table{id} : memref<4xi32> = dense<{values:?}>\n\n");
                let table = f.buffer(&format!("memref.get_global @table{id} :"), &[Some(4)], "i32", "");
                sum = self.digest(f, &table, sum);
                buffer
            }
            _ => buffer,
        };

        sum = if self.random.pick(&[true, false]) {
            let mut callee = Function::default();
            let result = self.digest(&mut callee, &Buffer { name: "%m".into(), ..view.clone() }, "%sum".into());
            self.define(&format!("@digest{id}(%m: {}, %sum: i64)", view.ty), &callee, &result);
            f.op(&format!("func.call @digest{id}({}, {sum}) : ({}, i64) -> i64", view.name, view.ty))
        } else {
            self.digest(f, &view, sum)
        };
        for Buffer { name, ty, .. } in owned {
            f.line(&format!("memref.dealloc {name} : {ty}"));
        }
        sum
    }

    fn digest(&mut self, f: &mut Function, buffer: &Buffer, sum: String) -> String {
        f.sweep(buffer, sum, &[], &mut |f, sum, place| {
            let loaded = f.op(&format!("memref.load {place}"));
            let value = f.widen(&loaded, buffer.element);
            self.mix(f, &sum, &value)
        })
    }

    fn mix(&mut self, f: &mut Function, sum: &str, value: &str) -> String {
        let factor = f.constant(self.random.pick(&[31, 33, 131]), "i64");
        let scaled = f.op(&format!("arith.muli {sum}, {factor} : i64"));
        f.op(&format!("arith.{} {scaled}, {value} : i64", self.random.pick(&["addi", "xori", "subi"])))
    }

    fn define(&mut self, signature: &str, f: &Function, result: &str) {
        self.text += &format!("func.func {signature} -> i64 {{\n{}  return {result} : i64\n}}\n\n", f.body);
    }
}

#[derive(Clone)]
struct Buffer {
    name: String,
    ty: String,
    rank: usize,
    element: &'static str,
}

/// Collects the lines of one body, and hands out value names.
#[derive(Default)]
struct Function {
    body: String,
    names: usize,
    depth: usize,
}

/// Given the running sum and an element as `%m[%i, %j] : type`, returns the next sum.
type Visit<'a> = dyn FnMut(&mut Function, String, &str) -> String + 'a;

impl Function {
    /// Loops over the dimensions that `indices` does not fix yet, and threads `sum` through every element.
    fn sweep(&mut self, buffer: &Buffer, sum: String, indices: &[&str], visit: &mut Visit) -> String {
        let Buffer { name, ty, rank, .. } = buffer;
        if indices.len() == *rank {
            return visit(self, sum, &format!("{name}[{}] : {ty}", indices.join(", ")));
        }
        let axis = self.constant(indices.len() as i64, "index");
        let bound = self.op(&format!("memref.dim {name}, {axis} : {ty}"));
        let [zero, one] = [0, 1].map(|n| self.constant(n, "index"));
        let [index, carried] = [(); 2].map(|()| self.name());
        let range = format!("{index} = {zero} to {bound} step {one}");
        let result = self.op(&format!("scf.for {range} iter_args({carried} = {sum}) -> (i64) {{"));
        self.depth += 1;
        let next = self.sweep(buffer, carried, &[indices, &[&index]].concat(), visit);
        self.line(&format!("scf.yield {next} : i64"));
        self.depth -= 1;
        self.line("}");
        result
    }

    /// Writes an op whose text ends with the memref type that it returns. `None` is a dynamic size.
    fn buffer(&mut self, start: &str, shape: &[Option<i64>], element: &'static str, layout: &str) -> Buffer {
        let sizes: String = shape.iter().map(|size| size.map_or("?x".into(), |size| format!("{size}x"))).collect();
        let ty = format!("memref<{sizes}{element}{layout}>");
        Buffer { name: self.op(&format!("{start} {ty}")), ty, rank: shape.len(), element }
    }

    fn narrow(&mut self, value: &str, element: &str) -> String {
        match element {
            "i64" => value.into(),
            "f32" | "f64" => {
                // Small enough for either float to hold exactly.
                let mask = self.constant(1023, "i64");
                let small = self.op(&format!("arith.andi {value}, {mask} : i64"));
                self.op(&format!("arith.sitofp {small} : i64 to {element}"))
            }
            _ => self.op(&format!("arith.trunci {value} : i64 to {element}")),
        }
    }

    fn widen(&mut self, value: &str, element: &str) -> String {
        match element {
            "i64" => value.into(),
            "f32" | "f64" => self.op(&format!("arith.fptosi {value} : {element} to i64")),
            _ => self.op(&format!("arith.extsi {value} : {element} to i64")),
        }
    }

    fn constant(&mut self, value: i64, ty: &str) -> String {
        self.op(&format!("arith.constant {value} : {ty}"))
    }

    fn op(&mut self, text: &str) -> String {
        let result = self.name();
        self.line(&format!("{result} = {text}"));
        result
    }

    fn name(&mut self) -> String {
        self.names += 1;
        format!("%v{}", self.names)
    }

    fn line(&mut self, text: &str) {
        self.body += &format!("{}{text}\n", "  ".repeat(self.depth + 1));
    }
}

/// SplitMix64. It is written out so that no update of a dependency can change the workloads.
#[derive(Default)]
pub struct Random(pub u64);

impl Random {
    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.between(0, choices.len() as i64 - 1) as usize]
    }

    /// Both ends are included.
    pub fn between(&mut self, low: i64, high: i64) -> i64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let bits = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        low + ((bits ^ (bits >> 31)) % (high.abs_diff(low) + 1)) as i64
    }
}
