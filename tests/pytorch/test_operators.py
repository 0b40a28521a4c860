"""Holds sort, argsort, cumsum, unique and segment_reduce to torch's, and all operators to PyTorch's machinery."""

import concurrent.futures
import itertools
import random
import unittest

import archpolicy_torch as ours
import torch
from support import DEVICE, HAS_GPU, OnKernels, Spy, built, needs_gpu
from torch.autograd import forward_ad
from torch.fx.experimental.proxy_tensor import make_fx

FLOATS = built(torch.float32, torch.float64, torch.float16, torch.bfloat16)
INTEGERS = built(torch.int64, torch.int32, torch.int16, torch.int8, torch.uint8)


def numbers(shape, dtype):
    """They are small and whole, so that sums are exact and ties are many."""
    return torch.randint(0 if dtype is torch.uint8 else -3, 4, shape, device=DEVICE).to(dtype)


def views(dtype):
    cube = numbers((6, 35, 21), dtype)
    return cube, cube.permute(2, 0, 1), cube[:, -1], cube[1:, ::2, 1:], cube[0].T, cube[0, 0].expand(3, -1), cube[:, :1]


def offsets_of(count, length):
    cuts = torch.randint(length + 1, (count + 1,), device=DEVICE).sort().values
    cuts[0], cuts[-1] = 0, length
    return cuts


class Results(OnKernels):
    def test_every_dim_of_every_view(self):
        for dtype in FLOATS + INTEGERS:
            for view in views(dtype):
                for dim, descending in itertools.product(range(-view.dim(), view.dim()), (False, True)):
                    with self.subTest(dtype=dtype, shape=view.shape, strides=view.stride(), dim=dim):
                        expected = torch.sort(view, dim=dim, descending=descending, stable=True)
                        self.same(tuple(ours.sort(view, dim, descending)), tuple(expected))
                        self.same(ours.argsort(view, dim, descending), expected.indices)
                        self.same(ours.cumsum(view, dim), torch.cumsum(view, dim))

    def test_seeded_shapes_along_each_dim(self):
        """They lie on both sides of the size up to which items are ranked, and fill tiles of every form in part."""
        source = random.Random(1)
        dtypes = FLOATS + INTEGERS
        for case in range(150 if HAS_GPU else 10):
            bits = sorted(source.uniform(0, 19) for _ in range(3))
            shape = [int(2 ** (high - low)) for low, high in itertools.pairwise([0, *bits])]
            source.shuffle(shape)
            items = numbers(shape, dtypes[case % len(dtypes)])
            if items.is_floating_point():
                items = torch.where(items == 3, torch.nan, torch.where(items == -3, -0.0, items))
            for view, dim in ((items, 0), (items, 1), (items, 2), (items[0].T, 0), (items[:, 0].T, 0)):
                k, descending = source.randint(1, view.size(dim)), source.random() < 0.5
                with self.subTest(dtype=view.dtype, shape=view.shape, strides=view.stride(), dim=dim, k=k):
                    expected = view.sort(dim=dim, descending=descending, stable=True)
                    self.same(tuple(ours.sort(view, dim, descending)), tuple(expected), check_stride=False)
                    for count in (1, k):
                        first = tuple(each.narrow(dim, 0, count) for each in expected)
                        self.same(tuple(ours.topk(view, count, dim, descending)), first, check_stride=False)
                    whole = view.nan_to_num(0)
                    self.same(ours.cumsum(whole, dim), whole.double().cumsum(dim).to(whole.cumsum(dim).dtype))

    def test_most_of_each_row_is_sorted(self):
        items = numbers((1100, 2000), torch.float32).requires_grad_()
        for view, dim, largest in ((items, 1, True), (items.T.contiguous(), 0, False)):
            found = self.ran("_sort", lambda: ours.topk(view, 1900, dim, largest))  # noqa: B023
            expected = [
                each.narrow(dim, 0, 1900).contiguous() for each in view.sort(dim=dim, descending=largest, stable=True)
            ]
            self.same(list(found), expected)
            self.same(*(torch.autograd.grad(each[0].sum(), view) for each in (found, expected)))

    def test_the_kernels_run(self):
        items = numbers((5, 300), torch.float32)
        self.assertIsInstance(self.ran("_sort", lambda: ours.sort(items)), torch.return_types.sort)
        self.assertIsInstance(self.ran("_topk", lambda: ours.topk(items, 3)), torch.return_types.topk)
        self.ran("_sort", lambda: ours.argsort(items, stable=True, dim=0))
        self.ran("_cumsum", lambda: ours.cumsum(items, 1, dtype=torch.float32))

    @needs_gpu
    def test_long_rows_with_nan_and_zeros(self):
        for shape, dtype in itertools.product(((5_000_001,), (3, 70_001), (3000, 100), (9000, 7)), FLOATS + INTEGERS):
            with self.subTest(shape=shape, dtype=dtype):
                items = (torch.randn(shape, device=DEVICE, dtype=torch.float64) * 1e3).to(dtype)
                error = 0
                if dtype in FLOATS:
                    items = items.div_(1e4)
                    exact = items.double().cumsum(-1)
                    error = exact.abs().max().item() * torch.finfo(dtype).eps * (1 if dtype.itemsize == 2 else 200)
                    self.same(ours.cumsum(items, -1).double(), exact, rtol=0, atol=error)
                    items[..., 1], items[..., 2], items[..., 3], items[..., 4] = torch.nan, 0.0, -0.0, -torch.inf
                else:
                    self.same(ours.cumsum(items, -1), items.cumsum(-1))
                for descending in (False, True):
                    self.same(
                        tuple(ours.sort(items, -1, descending)), tuple(items.sort(descending=descending, stable=True))
                    )

    @needs_gpu
    def test_long_columns(self):
        """Strips of each width, in one step and in many, and too few strips to be worth it."""
        shapes = [(3, 1500, inner) for inner in (2, 3, 7, 13, 33)]
        shapes += [(1, 30_001, 1100), (1, 700, 9000), (50, 60_001, 2), (999, 100, 3), (1, 300_001, 5)]
        for shape, dtype in itertools.product(shapes, FLOATS + INTEGERS):
            with self.subTest(shape=shape, dtype=dtype):
                items = numbers(shape, dtype)
                sums = self.ran("_cumsum", lambda: ours.cumsum(items, 1))  # noqa: B023
                self.same(sums, items.double().cumsum(1).to(dtype if dtype in FLOATS else torch.int64))

    def test_unique(self):
        for dtype, inverse, counts in itertools.product(FLOATS + INTEGERS, (False, True), (False, True)):
            wide = torch.randint(100_000, (150_000,), device=DEVICE).to(dtype)
            for view in (*views(dtype)[:4], wide, wide[:1]):
                with self.subTest(dtype=dtype, shape=view.shape, inverse=inverse, counts=counts):
                    found, expected = (module.unique(view, True, inverse, counts) for module in (ours, torch))
                    torch.testing.assert_close(found, expected, rtol=0, atol=0)
        items = torch.tensor([1, torch.nan, -0.0, 0.0, torch.nan, 1], device=DEVICE)
        self.same(self.ran("_unique", lambda: ours.unique(items, return_counts=True)), items.unique(return_counts=True))

    @needs_gpu
    def test_unique_on_seeded_lengths(self):
        """Runs end at and across the ends of warps, tiles and shares."""
        source = random.Random(2)
        dtypes = built(torch.float32, torch.float64, torch.int64, torch.int32)
        lengths = [2047, 2048, 2049, 2**15, 2**15 + 1, 9_000_001, *(int(2 ** source.uniform(0, 23)) for _ in range(60))]
        for case, length in enumerate(lengths):
            shuffled = torch.randperm(length, device=DEVICE)
            for items in (shuffled // source.choice((1, 32, 2048, length)), shuffled**2 // length // (case + 1)):
                items = items.to(dtypes[case % len(dtypes)])
                if items.is_floating_point() and case % 3 == 0:
                    items[-3:] = torch.nan
                inverse, counts = case % 5 != 0, case % 7 != 0
                with self.subTest(length=length, dtype=items.dtype):
                    self.same(ours.unique(items, True, inverse, counts), torch.unique(items, True, inverse, counts))

    @needs_gpu
    def test_unique_on_many_threads(self):
        """They wait together, and outnumber the places on the host to which a kernel can write its count."""

        def count(size):
            with torch.cuda.stream(torch.cuda.Stream()):
                items = torch.arange(50_000, device=DEVICE).remainder(size).float()
                torch.cuda._sleep(200_000_000)
                return len(ours.unique(items))

        with concurrent.futures.ThreadPoolExecutor(24) as threads:
            self.assertEqual(list(threads.map(count, range(1, 49))), list(range(1, 49)))

    def test_segment_reduce(self):
        for dtype, count, reduce in itertools.product(FLOATS, (1, 40, 30_000), ("sum", "mean", "min", "max")):
            with self.subTest(dtype=dtype, count=count, reduce=reduce):
                data = numbers((40_000,), dtype)[::2]
                data[77] = torch.nan if count > 1 else 0
                offsets = offsets_of(count, len(data))
                for form in ({"offsets": offsets}, {"offsets": offsets.int()}, {"lengths": offsets.diff()}):
                    found = self.ran("_segment_reduce", lambda: ours.segment_reduce(data, reduce, **form))  # noqa: B023
                    expected = torch.segment_reduce(data.double(), reduce, **form).to(dtype)
                    self.same(found, expected, rtol=2 * torch.finfo(dtype).eps, atol=0)

    def test_what_goes_to_torch(self):
        items = numbers((4, 50), torch.float32)
        lengths = torch.tensor([1, 3], device=DEVICE)
        for name, arguments, options in (
            ("sort", (items > 0,), {"stable": True}),
            ("sort", (items[0, 0],), {}),
            ("sort", (items[:, :0],), {}),
            ("topk", (items[0, 0], 1), {}),
            ("cumsum", (items, 1), {"dtype": torch.float64}),
            ("cumsum", (items > 0, 0), {}),
            ("unique", (items,), {"dim": 0}),
            ("unique", (items[:0],), {"return_counts": True}),
            ("segment_reduce", (items, "sum"), {"lengths": lengths}),
            ("segment_reduce", (items[:, 0], "prod"), {"lengths": lengths}),
            ("segment_reduce", (items[:, 0], "max"), {"lengths": lengths, "initial": 2}),
        ):
            with self.subTest(name=name, options=options), Spy() as spy:
                self.same(getattr(ours, name)(*arguments, **options), getattr(torch, name)(*arguments, **options))
                self.assertFalse(spy.names)
        out = items.new_empty(0)
        self.assertIs(ours.cumsum(items, 0, out=out), out)

    def test_cumsum_of_shapes_that_are_not_numbers(self):
        items = numbers((4, 50), torch.float32)
        symbolic = make_fx(lambda items: ours.cumsum(items, 1), tracing_mode="symbolic")(items)
        traced = torch.jit.trace(lambda items: ours.cumsum(items, 1), items)
        for graph in (symbolic, traced):
            self.same(graph(items[:3, :9]), items[:3, :9].cumsum(1))
        for layout in (torch.strided, torch.jagged):
            with self.assertRaisesRegex(NotImplementedError, "cumsum"):
                ours.cumsum(torch.nested.nested_tensor([items, items[:2]], layout=layout), -1)

    def test_errors_are_torchs(self):
        items = numbers((10,), torch.float32)
        for name in ("sort", "argsort", "cumsum"):
            with self.assertRaises(IndexError):
                getattr(ours, name)(items, 1)
        for lengths in ([4, 5], [11, -1]):
            with self.assertRaisesRegex(RuntimeError, "lengths"):
                ours.segment_reduce(items, "sum", lengths=torch.tensor(lengths, device=DEVICE))


def value_forms(module):
    return {
        "topk": lambda items: module.topk(items, 4, 0).values,
        "sort": lambda items: module.sort(items, 0).values,
        "cumsum": lambda items: module.cumsum(items, 0),
        "cumsum of rows": lambda items: module.cumsum(items, -1),
    }


class Machinery(OnKernels):
    def setUp(self):
        super().setUp()
        self.items = torch.randperm(6 * 50, device=DEVICE).view(6, 50).float() / 8
        self.offsets = offsets_of(20, 50)

    def for_each_form(self, use):
        for name, form in value_forms(ours).items():
            with self.subTest(name):
                torch.testing.assert_close(use(form), use(value_forms(torch)[name]))

    def test_gradients_of_gradients(self):
        def use(form):
            items = self.items.clone().requires_grad_()
            (first,) = torch.autograd.grad(form(items).square().sum(), items, create_graph=True)
            return first, torch.autograd.grad(first.square().sum() + items.sum(), items)

        self.for_each_form(use)
        self.for_each_form(lambda form: use(torch.compile(form, backend="eager")))

    def test_the_input_may_change_before_the_backward_pass(self):
        def use(form):
            items = self.items.clone().requires_grad_()
            doubled = items * 2
            result = form(doubled)
            doubled.zero_()
            return torch.autograd.grad(result.mul_(3).square().sum(), items)

        self.for_each_form(use)

    def test_an_exported_graph_has_gradients(self):
        def use(form, strict):
            module = type("Form", (torch.nn.Module,), {"forward": lambda _, items: form(items)})()
            lengths = {1: torch.export.Dim("length", min=4, max=100_000)}
            exported = torch.export.export(module, (self.items,), dynamic_shapes=(lengths,), strict=strict).module()
            items = self.items.clone().requires_grad_()
            return torch.autograd.grad(exported(items).square().sum() + items.sum(), items)

        self.for_each_form(lambda form: (use(form, False), use(form, True)))

    def test_forward_derivatives(self):
        def use(form):
            with forward_ad.dual_level():
                dual = tuple(forward_ad.unpack_dual(form(forward_ad.make_dual(self.items, self.items.cos()))))
            return dual, torch.func.jvp(form, (self.items,), (self.items.sin(),))

        self.for_each_form(use)

    def test_nested_transforms(self):
        cube = torch.stack([self.items, -self.items, self.items.flip(1)], 1)
        self.for_each_form(lambda form: torch.vmap(form, 1)(cube))
        self.for_each_form(lambda form: torch.vmap(torch.func.grad(lambda items: form(items).square().sum()), 1)(cube))
        self.for_each_form(lambda form: torch.func.hessian(lambda items: form(items).square().sum())(self.items[:, :3]))
        self.for_each_form(lambda form: torch.func.functionalize(form)(self.items))
        self.same(torch.vmap(ours.argsort, 1)(cube), torch.vmap(torch.argsort, 1)(cube))

    def test_segments_have_torchs_gradients(self):
        for reduce in ("sum", "mean", "min", "max"):
            data = self.items[0].clone().requires_grad_()
            results = [module.segment_reduce(data, reduce, offsets=self.offsets) for module in (ours, torch)]
            torch.testing.assert_close(*(torch.autograd.grad(each, data, self.items[1, :20]) for each in results))

    def test_opcheck(self):
        seeds = torch.arange(6, device=DEVICE)
        for items in (self.items, self.items.T.contiguous().T, self.items.clone().requires_grad_()):
            for name, arguments in {
                "topk": (items, 3, True, True),
                "sort": (items, False),
                "argsort": (items, True),
                "cumsum": (items,),
                "segment_reduce": (items.detach()[0].requires_grad_(items.requires_grad), "sum", self.offsets),
                "unique": (items.detach(),),
                "sample": (items, seeds, 0.8, 5, 0.9, 0.0),
            }.items():
                with self.subTest(name, strides=items.stride(), requires_grad=items.requires_grad):
                    torch.library.opcheck(getattr(torch.ops.archpolicy, name).default, arguments)
        for name, arguments in {
            "_topk": (self.items, 0, 3, True, True),
            "_sort": (self.items.T, -1, False),
            "_cumsum": (self.items.T, 0),
            "_segment_reduce": (self.items[0], self.offsets, 2),
            "_sample": (self.items, seeds, None, None, None, None, None, 0, 1.0, 0, 1.0, 0.0),
        }.items():
            with self.subTest(name):
                torch.library.opcheck(getattr(torch.ops.archpolicy, name).default, arguments)

    def everything(self, module):
        def run(items):
            sums = module.segment_reduce(items[0], "sum", offsets=self.offsets)
            return *(form(items) for form in value_forms(module).values()), sums, module.argsort(items)

        return run

    def check_compiled(self, backend, dynamic):
        items = self.items.clone().requires_grad_()
        compiled = torch.compile(self.everything(ours), backend=backend, fullgraph=True, dynamic=dynamic)
        results = compiled(items), self.everything(torch)(items)
        torch.testing.assert_close(*results)
        torch.testing.assert_close(compiled(self.items), results[1])
        torch.testing.assert_close(
            *(torch.autograd.grad(sum(each.sum() for each in some[:-1]), items) for some in results)
        )
        self.same(torch.compile(ours.unique, backend=backend)(self.items), self.items.unique())

    def test_compile(self):
        self.check_compiled("aot_eager", False)
        self.check_compiled("aot_eager", True)

    def test_which_kernels_a_compiled_graph_has(self):
        targets = set()

        def backend(graph, _):
            targets.update(str(node.target) for node in graph.graph.nodes)
            return graph

        torch.compile(self.everything(ours), backend=backend, fullgraph=True)(self.items)
        kernels = {f"archpolicy.{name}.default" for name in ("_topk", "_sort", "_segment_reduce")}
        self.assertEqual({target for target in targets if target.startswith("archpolicy")}, kernels)
        self.assertNotIn("gather", targets)

    def test_sizes_that_vary_or_depend_on_data(self):
        def run(module, items):
            some = items[items > 1]
            best = module.topk(items, len(items) // 10).values, module.topk(some, 1).values
            return *best, module.sort(some).values, module.argsort(some), module.cumsum(some, 0)

        with torch._dynamo.config.patch(capture_dynamic_output_shape_ops=True):
            compiled = torch.compile(run, backend="aot_eager", fullgraph=True, dynamic=True)
            for length in range(100, 220, 10):
                items = self.items.flatten()[:length].clone()
                torch.testing.assert_close(compiled(ours, items), run(torch, items))

    @needs_gpu
    def test_inductor(self):
        self.check_compiled("inductor", False)

    @needs_gpu
    def test_a_graph(self):
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            results = self.everything(ours)(self.items)
        for _ in range(2):
            self.items.copy_(torch.randperm(300, device=DEVICE).view(6, 50))
            graph.replay()
            torch.testing.assert_close(results, self.everything(torch)(self.items))


class AsInstalled(unittest.TestCase):
    def test_cpu_tensors_go_to_torch(self):
        items = torch.randn(300, 5000)
        with Spy() as spy:
            for name, arguments in (("topk", (3,)), ("sort", ()), ("argsort", ()), ("cumsum", (1,)), ("unique", ())):
                torch.testing.assert_close(
                    getattr(ours, name)(items, *arguments), getattr(torch, name)(items, *arguments)
                )
        self.assertFalse(spy.names)

    @needs_gpu
    def test_shapes_go_to_the_faster(self):
        for shape, expected in (((4, 8), set()), ((8, 131072), {"_cumsum", "_sort"})):
            items = torch.randn(shape, device=DEVICE)
            with Spy() as spy:
                ours.cumsum(items, -1), ours.sort(items.T, 0)
            self.assertEqual(spy.names, expected)

    @needs_gpu
    def test_autocast(self):
        with torch.autocast("cuda"):
            self.assertIs(ours.cumsum(torch.ones(8, 131072, device=DEVICE).bfloat16(), -1).dtype, torch.float32)
