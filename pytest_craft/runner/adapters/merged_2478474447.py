def closed(f0, f1, f2, f3, f4):
    def whole(x0, x1, x2, x3, x4, x5, x6, x7, x8, x9):
        return (
            f0(x0, x1),
            f1(x2, x3),
            f2(x4, x5),
            f3(x6, x7),
            f4(x8, x9),
        )

    return whole
