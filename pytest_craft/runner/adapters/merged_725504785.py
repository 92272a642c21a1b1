def closed(f0, f1):
    def whole(x0, x1, x2, x3, x4):
        return (
            f0(x0, x1, x2),
            f1(x3, x4),
        )

    return whole
