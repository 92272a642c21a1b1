def closed(f0, f1, f2, f3, f4):
    def whole(x0, x1, x2, x3, x4, x5, x6, x7, x8, x9, x10, x11, x12, x13, x14, x15, x16, x17, x18, x19):
        return (
            f0(x0, x1, x2, x3),
            f1(x4, x5, x6, x7),
            f2(x8, x9, x10, x11),
            f3(x12, x13, x14, x15),
            f4(x16, x17, x18, x19),
        )

    return whole
