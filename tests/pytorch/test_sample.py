"""sample, on the kernel with a GPU and by torch's operators without. tests/sample has the kernel's own tests."""

import unittest

import torch
from archpolicy_torch import sample
from support import DEVICE, needs_gpu

PROBABILITIES = torch.tensor([0.05, 0.4, 0.2, 0.0, 0.2, 0.1, 0.05])


class Sample(unittest.TestCase):
    def setUp(self):
        torch.manual_seed(0)
        self.logits = torch.randn(64, 3000, device=DEVICE)

    def test_distributions(self):
        for device in {"cpu", DEVICE}:
            logits = PROBABILITIES.log().to(device).expand(40_000, -1)
            for options, weights in (
                ({}, PROBABILITIES),
                ({"temperature": 0.5}, PROBABILITIES**2),
                ({"temperature": 0}, [0, 1, 0, 0, 0, 0, 0]),
                ({"temperature": -0.0}, [0, 1, 0, 0, 0, 0, 0]),
                ({"top_k": 2}, [0, 2, 1, 0, 1, 0, 0]),
                ({"top_p": 0.45}, [0, 2, 1, 0, 1, 0, 0]),
                ({"top_p": 0.85}, [0, 4, 2, 0, 2, 1, 0]),
                ({"top_k": 4, "top_p": 0.85}, [0, 2, 1, 0, 1, 0, 0]),
                ({"min_p": 0.2, "top_k": 100}, [0, 4, 2, 0, 2, 1, 0]),
            ):
                with self.subTest(device=device, **options):
                    expected = torch.as_tensor(weights) / sum(weights)
                    found = sample(logits, **options).bincount(minlength=7).cpu() / len(logits)
                    self.assertTrue(torch.equal(found > 0, expected > 0))
                    torch.testing.assert_close(found, expected, rtol=0, atol=0.012)

    def test_options_for_each_row_and_bad_rows(self):
        for device in {"cpu", DEVICE}:
            logits = self.logits[:6].to(device, copy=True).view(2, 3, -1)
            expected = logits.argmax(-1)
            logits[0, 0, 5], logits[0, 1] = torch.nan, -torch.inf
            expected[0, :2] = expected[1, 2] = -1
            top_k = torch.tensor([[1, 1, 1], [2**40, 1, -1]])
            self.assertTrue(torch.equal(sample(logits, torch.tensor([0.0, 1, 1]), top_k), expected))
            self.assertEqual(sample(logits[1, 0]).shape, ())
            for name, bad in (("temperature", -1), ("top_k", -2), ("top_p", 0), ("min_p", 2)):
                with self.assertRaisesRegex(RuntimeError, name):
                    sample(logits, **{name: bad})

    def test_float64_keeps_the_options_exact(self):
        logits = torch.tensor([0.3 + 1e-9, 0.25, 0.25, 0.2 - 1e-9], dtype=torch.float64, device=DEVICE).log()
        self.assertFalse(sample(logits.expand(1000, -1), top_p=0.3).any())
        logits = torch.randn(2, 50257, dtype=torch.float64, device=DEVICE)
        self.assertTrue(torch.equal(sample(logits, top_k=torch.ones(2, dtype=torch.int16)), logits.argmax(-1)))

    def test_generators(self):
        def draw(seed):
            return sample(self.logits, generator=torch.Generator(DEVICE).manual_seed(seed))

        self.assertTrue(torch.equal(draw(1), draw(1)))
        self.assertFalse(torch.equal(draw(1), draw(2)))
        torch.manual_seed(3)
        first = sample(self.logits)
        self.assertFalse(torch.equal(sample(self.logits), first))
        torch.manual_seed(3)
        self.assertTrue(torch.equal(sample(self.logits.requires_grad_()), first))

    @needs_gpu
    def test_seeds(self):
        seeds = torch.arange(64, device=DEVICE) * 2**32 + 7
        tokens = sample(self.logits, top_p=0.9, seed=7, offset=3)
        self.assertTrue(torch.equal(sample(self.logits[9:], top_p=0.9, seed=seeds[9:], offset=3), tokens[9:]))
        self.assertFalse(torch.equal(sample(self.logits, top_p=0.9, seed=2**64 - 1, offset=3), tokens))
        batched = torch.vmap(lambda row, seed: sample(row, top_p=0.9, seed=seed, offset=3))(self.logits, seeds)
        self.assertTrue(torch.equal(batched, tokens))
        same_seed = seeds[:1].expand(64)
        self.assertTrue(torch.equal(sample(self.logits, seed=same_seed), sample(self.logits, seed=same_seed.clone())))
        with self.assertRaisesRegex(RuntimeError, "for each row"):
            sample(self.logits, seed=seeds[:1])

        step = torch.compile(lambda at: sample(self.logits, seed=7, offset=at), fullgraph=True, backend="aot_eager")
        for at in range(12):
            self.assertTrue(torch.equal(step(at), sample(self.logits, seed=7, offset=at)))

    @needs_gpu
    def test_a_graph_and_a_compiled_call_draw_afresh(self):
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            tokens = sample(self.logits.bfloat16(), 0.8, 50, 0.9)
            wide_tokens = sample(self.logits.double(), 0.8, 50, 0.9)
        compiled = torch.compile(lambda logits: sample(logits, 0.8, 50, 0.9), fullgraph=True)
        replays = [lambda drawn=drawn: graph.replay() or drawn.clone() for drawn in (tokens, wide_tokens)]
        for draw in (*replays, lambda: compiled(self.logits)):
            first = draw()
            self.assertFalse(torch.equal(draw(), first))
            self.assertTrue((self.logits.gather(1, first[:, None]) > 1.5).all())
