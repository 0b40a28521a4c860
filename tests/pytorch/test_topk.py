"""Holds topk to torch.topk, and to its rule for ties."""

import itertools

import archpolicy_torch
import torch
from support import DEVICE, OnKernels, built, needs_gpu


class TopK(OnKernels):
    topk = staticmethod(archpolicy_torch.topk)

    def check(self, result, items, k, largest=True):
        expected = items.sort(descending=largest, stable=True).indices[..., :k]
        torch.testing.assert_close(result[1], expected, rtol=0, atol=0)
        torch.testing.assert_close(result[0], items.topk(k, largest=largest).values, rtol=0, atol=0, equal_nan=True)

    @needs_gpu
    def test_types_and_shapes(self):
        shapes = [
            ((100,), 100),
            ((3, 5, 300), 7),
            ((9, 3000), 1),
            ((40, 30000), 1),
            ((400, 5000), 64),
            ((2, 50257), 2048),
            ((1, 1 << 21), 50),
        ]
        types = built(torch.float64, torch.float32, torch.float16, torch.bfloat16)
        for (shape, k), dtype, largest in itertools.product([*shapes, ((0, 9), 3), ((4, 9), 0)], types, (True, False)):
            with self.subTest(shape=shape, k=k, dtype=dtype, largest=largest):
                items = torch.randn(shape, device=DEVICE, dtype=dtype)
                items[..., 3], items[..., 5] = torch.nan, -torch.inf
                result = self.topk(items, k, largest=largest)
                self.check(result, items, k, largest)
                unordered = self.topk(items, k, largest=largest, sorted=False)[1]
                self.assertTrue(torch.equal(unordered.sort().values, result[1].sort().values))

    @needs_gpu
    def test_integers(self):
        types = built(torch.int64, torch.int32, torch.int16, torch.int8, torch.uint8)
        for shape, dtype, largest in itertools.product(((50, 300), (2, 70001)), types, (True, False)):
            with self.subTest(shape=shape, dtype=dtype, largest=largest):
                items = torch.randint(torch.iinfo(dtype).min, torch.iinfo(dtype).max, shape, device=DEVICE, dtype=dtype)
                self.check(self.topk(items, 40, largest=largest), items, 40, largest)

    def test_the_signature_of_torch(self):
        items = torch.randperm(7 * 8 * 9, device=DEVICE).view(7, 8, 9).float()
        for arguments in ((3,), (3, 0), (3, 1, False), (3, -2, True, True), (3, 2)):
            ours, theirs = self.topk(items, *arguments), torch.topk(items, *arguments)
            torch.testing.assert_close((ours.values, ours.indices), tuple(theirs), rtol=0, atol=0, check_stride=True)
        torch.testing.assert_close(tuple(self.topk(items[1, 2, 3], 1)), tuple(items[1, 2, 3].topk(1)))
        out = items.new_empty(0), items.new_empty(0, dtype=torch.int64)
        self.assertIs(self.topk(items, 2, dim=0, out=out).values, out[0])
        torch.testing.assert_close(out, tuple(items.topk(2, 0)))
        with self.assertRaises(IndexError):
            self.topk(items, 1, 3)

    def test_views(self):
        items = torch.randn(6, 4, 1001, device=DEVICE)
        for view in (items[:, -1], items[:, 0, 1:], items[..., ::2], items[:, 0].T, items[0, 0].expand(3, -1)):
            self.check(self.topk(view, 5), view, 5)

    @needs_gpu
    def test_the_current_stream(self):
        fresh = torch.randn(8, 50257, device=DEVICE)
        items = torch.zeros_like(fresh)
        self.topk(items, 50)
        torch.cuda.synchronize()
        with torch.cuda.stream(torch.cuda.Stream()):
            torch.cuda._sleep(50_000_000)  # On any other stream the operator would read the zeros.
            items.copy_(fresh)
            result = self.topk(items, 50)
        torch.cuda.synchronize()
        self.check(result, fresh, 50)

    @needs_gpu
    def test_a_graph(self):
        for shape in ((8, 50257), (1, 1 << 23)):
            items = torch.zeros(shape, device=DEVICE)
            graph = torch.cuda.CUDAGraph()
            with torch.cuda.graph(graph):
                result = self.topk(items, 50)
            for _ in range(3):
                items.normal_()
                graph.replay()
                self.check(result, items, 50)

    def differentiable_forms(self):
        return (
            lambda items: self.topk(items, 5)[0],
            lambda items: torch.ops.archpolicy.topk(items, 5, True, True)[0],
        )

    def test_gradients(self):
        items = torch.randperm(3000, device=DEVICE).view(3, -1).float().requires_grad_()
        expected = torch.autograd.grad(items.topk(5)[0].square().sum(), items)
        for values in self.differentiable_forms():
            torch.testing.assert_close(torch.autograd.grad(values(items).square().sum(), items), expected)

    def test_forward_derivatives(self):
        items = torch.randperm(3000, device=DEVICE).view(3, -1).float()
        tangent = torch.randn_like(items)
        expected = torch.func.jvp(lambda items: items.topk(5)[0], (items,), (tangent,))
        forward_ad = torch.autograd.forward_ad
        for values in self.differentiable_forms():
            torch.testing.assert_close(torch.func.jvp(values, (items,), (tangent,)), expected)
            with forward_ad.dual_level():
                dual = values(forward_ad.make_dual(items, tangent))
                torch.testing.assert_close(tuple(forward_ad.unpack_dual(dual)), expected)

    def test_a_derivative_of_an_outer_transform(self):
        items = torch.randperm(100, device=DEVICE).float()
        one = items.new_ones(())

        def derivative(values):
            def inner(items):
                return torch.func.grad(lambda scale: (scale * values(items)).sum())(one)

            return torch.func.grad(inner)(items)

        for values in self.differentiable_forms():
            torch.testing.assert_close(derivative(values), derivative(lambda items: items.topk(5)[0]))

    def test_compile(self):
        items = torch.randn(3, 1000, device=DEVICE)
        self.check(torch.compile(self.topk, backend="aot_eager", fullgraph=True)(items, 5), items, 5)

    def test_bad_arguments(self):
        items = torch.randn(10, device=DEVICE)
        for bad, k, reason in (
            (items, 11, "k is 11"),
            (items, -1, "k is -1"),
        ):
            with self.subTest(reason), self.assertRaisesRegex(RuntimeError, reason):
                self.topk(bad, k)
