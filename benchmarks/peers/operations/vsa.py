"""Peers of benchmarks/operations/vsa.cpp.

The algebra is timed on float arrays, as torchhd stores it, in both PyTorch and NumPy, which has
less overhead. Sums of floats are exact only up to 2^24. Decoders read each term alone, which is
enough for codes as light as these, and do not check their answers.
"""

import faiss
import numpy as np
import torch


def algebra(xp, items, terms):
    a, b = items[0], items[1]
    x, y = items[:terms].sum(0), items[5 : 5 + terms].sum(0)
    order = np.random.default_rng(1).permutation(len(a))
    order = order if xp is np else torch.from_numpy(order)
    yield "`a * b`", lambda: a * b
    yield "`a + b`", lambda: a + b
    yield "`bundle` of all items", lambda: items.sum(0)
    yield "`sum * sum`", lambda: x * y
    yield "`sign`", lambda: xp.sign(x)
    yield "`dot(sum, a)`", lambda: x @ a
    yield "`cosine(sum, sum)`", lambda: x @ y / xp.sqrt((x @ x) * (y @ y))
    yield "`rotate(a)`", lambda: xp.concatenate((a[-777:], a[:-777]))
    yield "`permute(a)`", lambda: a.take(order)


def searches(xp, items, terms):
    total = items[:terms].sum(0)
    noisy = xp.sign(total)
    yield "`recognize(sum)`", lambda: (items @ total).argmax()
    yield "`winners`", lambda: (items[:32] @ items.T).argmax(1)

    sums = xp.stack([items[first : first + terms].sum(0) for first in range(40)])
    classes = 100 * sums[:20] + sums[20:]
    norms = xp.sqrt((classes * classes).sum(1))

    def cosines(sample):
        return classes @ sample / (norms * xp.sqrt(sample @ sample))

    def learn():
        for change in (xp.add, xp.subtract):
            norms[0] = xp.sqrt(change(classes[0], total, out=classes[0]) @ classes[0])

    yield "`classify(a)`, 20 classes", lambda: cosines(noisy).argmax()
    yield "`classify(sum)`", lambda: cosines(total).argmax()
    yield "`learn`, then forget", learn


def structures(xp, items, terms, text, readings):
    def rolled(rows, steps):
        return xp.roll(rows, steps, -1)

    def ngrams():
        x = items[text]
        return (rolled(x[:-3], 3) * rolled(x[1:-2], 2) * rolled(x[2:-1], 1) * x[3:]).sum(0)

    levels = items[np.arange(101) % len(items)]
    yield "4-grams, a symbol an item", ngrams
    yield "`ChannelEncoder::encode`", lambda: (items[:terms] * levels[readings]).sum(0)

    def encode_sequence():
        return sum(rolled(items[i], i + 1) for i in range(terms))

    sequence = encode_sequence()
    yield "`encode_sequence`", encode_sequence
    yield "`decode_sequence`", lambda: (
        xp.stack([rolled(sequence, -i - 1) for i in range(terms)]) @ items.T
    ).argmax(1)
    yield "`read_sequence`", lambda: (items @ rolled(sequence, -4)).argmax()

    members, fillers, nodes = items[:terms], items[terms : 2 * terms], items[: 2 * terms]
    total, record, half = members.sum(0), (members * fillers).sum(0), items.shape[1] / 2
    yield "`decode_set`", lambda: items @ total > half
    yield "`decode_record`", lambda: ((record * members) @ items.T).argmax(1)

    graph = (members * rolled(fillers, 1)).sum(0)
    yield "`decode_graph`", lambda: rolled(graph * nodes, -1) @ nodes.T > half
    yield "`graph_neighbors`", lambda: nodes @ rolled(graph * nodes[3], -1) > half


def projections(inputs, dimensions):
    random = np.random.default_rng(1)
    points = inputs.dense("projected").astype(np.float32)

    def project():
        return np.packbits(points @ random.standard_normal((100, dimensions), np.float32) < 0, 1)

    yield "`to_item_memory`, 4 × items × 100", project


def peers(inputs):
    dimensions, count, terms = inputs.pick((2_000, 50, 9), (30_000, 1_000, 99))
    bits = np.fromfile(inputs.file("hypervectors"), np.uint8).reshape(count, -1)
    for name, call in projections(inputs, dimensions):
        yield name, "NumPy", call

    items = 1 - 2 * np.unpackbits(bits, 1, dimensions, "little").astype(np.float32)
    text, readings = (np.array(inputs.lines(name), int) for name in ("symbols", "readings"))
    for library, xp, rows in (("NumPy", np, items), ("PyTorch", torch, torch.from_numpy(items))):
        for group in (
            algebra(xp, rows, terms),
            searches(xp, rows, terms),
            structures(xp, rows, terms, text, readings),
        ):
            for name, call in group:
                yield name, library, call

    index = faiss.IndexBinaryFlat(8 * bits.shape[1])
    index.add(bits)
    noisy = np.zeros_like(bits[:1])
    noisy[0, : dimensions // 8] = np.packbits(items[:terms].sum(0) < 0, bitorder="little")
    yield "`nearest(a, 10)`", "faiss", lambda: index.search(noisy, 10)
    yield "`winners`", "faiss", lambda: index.search(bits[:32], 1)
