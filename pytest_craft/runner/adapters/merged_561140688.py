def closed(f0, f1, f2):
    def whole(x0, x1, x2, x3, x4, x5, x6, x7, x8, x9, x10):
        return (
            f0(x0, x1, x2, x3),
            f1(x4, x5, x6, x7),
            f2(x8, x9, x10),
        )

    return whole
