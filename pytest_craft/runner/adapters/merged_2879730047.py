def closed(f0, f1, f2, f3):
    def whole(x0, x1, x2, x3, x4, x5, x6, x7, x8, x9, x10, x11):
        return (
            f0(x0, x1, x2),
            f1(x3, x4, x5),
            f2(x6, x7, x8),
            f3(x9, x10, x11),
        )

    return whole
