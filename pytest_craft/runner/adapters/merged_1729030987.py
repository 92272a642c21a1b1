def closed(f0, f1):
    def whole(x0, x1, x2, x3, x4, x5):
        return (
            f0(x0, x1),
            f1(x2, x3, x4, x5),
        )

    return whole
