//! Two neural networks in linalg on tensors, as an importer writes them.

type Shape = Vec<usize>;

#[derive(Clone)]
struct Tensor(String, Shape);

fn ty(shape: &[usize]) -> String {
    format!("tensor<{}f32>", shape.iter().map(|size| format!("{size}x")).collect::<String>())
}

fn typed(tensors: &[&Tensor]) -> String {
    let names: Vec<_> = tensors.iter().map(|tensor| tensor.0.as_str()).collect();
    let types: Vec<_> = tensors.iter().map(|tensor| ty(&tensor.1)).collect();
    format!("{} : {}", names.join(", "), types.join(", "))
}

#[derive(Default)]
struct Network {
    body: String,
    count: usize,
}

impl Network {
    fn op(&mut self, shape: &[usize], text: &str) -> Tensor {
        self.count += 1;
        self.body += &format!("  %{} = {text}\n", self.count);
        Tensor(format!("%{}", self.count), shape.to_vec())
    }

    fn weights(&mut self, shape: &[usize]) -> Tensor {
        self.op(shape, &format!("arith.constant dense<{}.0e-4> : {}", self.count + 1, ty(shape)))
    }

    fn empty(&mut self, shape: &[usize]) -> Tensor {
        self.op(shape, &format!("tensor.empty() : {}", ty(shape)))
    }

    fn zeros(&mut self, shape: &[usize]) -> Tensor {
        let empty = self.empty(shape);
        self.op(shape, &format!("linalg.fill ins(%zero : f32) outs({}) -> {}", typed(&[&empty]), ty(shape)))
    }

    /// A named op that adds to zeros.
    fn named(&mut self, name: &str, inputs: &[&Tensor], shape: &[usize]) -> Tensor {
        let zeros = self.zeros(shape);
        self.op(shape, &format!("linalg.{name} ins({}) outs({}) -> {}", typed(inputs), typed(&[&zeros]), ty(shape)))
    }

    /// One scalar op on each element. An input of lower rank is repeated along the first dimensions.
    fn each(&mut self, name: &str, inputs: &[&Tensor]) -> Tensor {
        let shape = inputs[0].1.clone();
        let (empty, loops) = (self.empty(&shape), &["a", "b", "c", "d"][..shape.len()]);
        let map =
            |rank: usize| format!("affine_map<({}) -> ({})>", loops.join(", "), loops[loops.len() - rank..].join(", "));
        let maps: Vec<_> = inputs.iter().map(|input| map(input.1.len())).chain([map(loops.len())]).collect();
        let (arguments, operands) = if inputs.len() == 1 { ("%x: f32", "%x") } else { ("%x: f32, %y: f32", "%x, %y") };
        let text = format!(
            "linalg.generic {{indexing_maps = [{}], iterator_types = [{}]}} ins({}) outs({}) {{\n  ^bb0({arguments}, %old: f32):\n    \
             %new = {name} {operands} : f32\n    linalg.yield %new : f32\n  }} -> {}",
            maps.join(", "),
            vec!["\"parallel\""; loops.len()].join(", "),
            typed(inputs),
            typed(&[&empty]),
            ty(&shape)
        );
        self.op(&shape, &text)
    }

    /// The same with a vector of weights as the second input.
    fn weighted(&mut self, name: &str, input: &Tensor) -> Tensor {
        let weights = self.weights(&input.1[input.1.len() - 1..]);
        self.each(name, &[input, &weights])
    }

    fn dense(&mut self, input: &Tensor, width: usize) -> Tensor {
        let weights = self.weights(&[input.1[1], width]);
        self.named("matmul", &[input, &weights], &[input.1[0], width])
    }

    fn sums(&mut self, input: &Tensor, dimensions: &str, shape: &[usize]) -> Tensor {
        let zeros = self.zeros(shape);
        let operands = format!("ins({}) outs({})", typed(&[input]), typed(&[&zeros]));
        self.op(shape, &format!("linalg.reduce {{ arith.addf }} {operands} dimensions = [{dimensions}]"))
    }

    /// A padded convolution and a batch normalization.
    fn convolution(&mut self, input: &Tensor, window: usize, stride: usize, filters: usize) -> Tensor {
        let (side, channels, pad) = (input.1[1], input.1[3], window / 2);
        let mut input = input.clone();
        if pad > 0 {
            let shape = [1, side + 2 * pad, side + 2 * pad, channels];
            let text = format!(
                "tensor.pad {} low[0, {pad}, {pad}, 0] high[0, {pad}, {pad}, 0] {{\n  ^bb0(%n: index, %h: index, %w: index, \
                 %c: index):\n    tensor.yield %zero : f32\n  }} : {} to {}",
                input.0,
                ty(&input.1),
                ty(&shape)
            );
            input = self.op(&shape, &text);
        }
        let weights = self.weights(&[window, window, channels, filters]);
        let name = format!("conv_2d_nhwc_hwcf {{strides = dense<{stride}> : tensor<2xi64>}}");
        let output = self.named(&name, &[&input, &weights], &[1, side / stride, side / stride, filters]);
        ["arith.subf", "arith.divf", "arith.mulf", "arith.addf"].iter().fold(output, |x, name| self.weighted(name, &x))
    }

    /// Divides by a function of the sum of the one row.
    fn normalized(&mut self, input: &Tensor, before: &str, after: &str) -> Tensor {
        let terms = self.each(before, &[input]);
        let sum = self.sums(&terms, "0, 1", &[]);
        let divisor = self.each(after, &[&sum]);
        self.each("arith.divf", &[input, &divisor])
    }

    fn finish(self, input: &Tensor, output: &Tensor) -> String {
        let head = format!("func.func @forward({}: {}) -> {}", input.0, ty(&input.1), ty(&output.1));
        format!("{head} {{\n  %zero = arith.constant 0.0 : f32\n{}  return {}\n}}\n", self.body, typed(&[output]))
    }
}

/// A residual network with the 53 convolutions of ResNet-50.
pub fn residual() -> String {
    let (mut net, input) = (Network::default(), Tensor("%image".into(), vec![1, 224, 224, 3]));
    let mut x = net.convolution(&input, 7, 4, 64);
    for (stage, blocks) in [3, 4, 6, 3].into_iter().enumerate() {
        for block in 0..blocks {
            let (width, stride) = (64 << stage, if block == 0 && stage > 0 { 2 } else { 1 });
            let shortcut = if block == 0 { net.convolution(&x, 1, stride, 4 * width) } else { x.clone() };
            for (window, stride) in [(1, stride), (3, 1)] {
                x = net.convolution(&x, window, stride, width);
                x = net.weighted("arith.maximumf", &x);
            }
            x = net.convolution(&x, 1, 1, 4 * width);
            x = net.each("arith.addf", &[&x, &shortcut]);
            x = net.weighted("arith.maximumf", &x);
        }
    }
    let pooled = net.sums(&x, "1, 2", &[1, 2048]);
    let classes = net.dense(&pooled, 1000);
    net.finish(&input, &classes)
}

/// One step of a language model's decoder, with 28 layers.
pub fn decoder() -> String {
    let (mut net, input) = (Network::default(), Tensor("%token".into(), vec![1, 1536]));
    let mut x = input.clone();
    for _ in 0..28 {
        let normal = net.normalized(&x, "math.absf", "math.sqrt");
        let [query, key, value] = [(); 3].map(|()| {
            let projected = net.dense(&normal, 1536);
            net.weighted("arith.addf", &projected)
        });
        let rotated = [query, key].map(|vector| {
            let parts = ["math.cos", "math.sin"]
                .map(|name| net.each(name, &[&vector]))
                .map(|part| net.weighted("arith.mulf", &part));
            net.each("arith.addf", &[&parts[0], &parts[1]])
        });
        let products = net.each("arith.mulf", &[&rotated[0], &rotated[1]]);
        let scores = net.dense(&products, 1024);
        let attention = net.normalized(&scores, "math.exp", "math.absf");
        let context = net.dense(&attention, 1536);
        let context = net.each("arith.mulf", &[&context, &value]);
        x = net.each("arith.addf", &[&x, &context]);

        let normal = net.normalized(&x, "math.absf", "math.sqrt");
        let [gate, up] = [(); 2].map(|()| net.dense(&normal, 8960));
        let gate = ["arith.negf", "math.exp"].iter().fold(gate, |gate, name| net.each(name, &[&gate]));
        let hidden = net.each("arith.divf", &[&up, &gate]);
        let down = net.dense(&hidden, 1536);
        x = net.each("arith.addf", &[&x, &down]);
    }
    net.finish(&input, &x)
}
