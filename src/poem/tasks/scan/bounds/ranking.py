HIGHEST = 0.69


def scores(features):
    return [0.5] * len(features)
