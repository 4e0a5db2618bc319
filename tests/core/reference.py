"""The equations of docs/methods.md in slow NumPy: one point and one class at a time."""

import math

import numpy as np


def make_distance(name, support, labels):
    if name == "euclidean":
        return lambda a, b: sum((x - y) ** 2 for x, y in zip(a, b, strict=True))
    if name == "manhattan":
        return lambda a, b: sum(abs(x - y) for x, y in zip(a, b, strict=True))
    if name == "cosine":
        return lambda a, b: 1 - (a @ b / math.sqrt((a @ a) * (b @ b)) if a.any() and b.any() else 0)
    features = support.shape[1]
    covariance = np.zeros((features, features))
    for point, label in zip(support, labels, strict=True):
        residual = point - support[labels == label].mean(axis=0)
        covariance += np.outer(residual, residual)
    variance = np.trace(covariance) / features
    # Half covariance, half sphere, in units where a direction with no spread is Euclidean.
    shrunk = np.eye(features) + (covariance / variance if variance else 0)
    inverse = np.linalg.inv(shrunk)
    return lambda a, b: (a - b) @ inverse @ (a - b)


def separation(support, labels):
    distance = make_distance("mahalanobis", support, labels)
    means = [support[labels == label].mean(axis=0) for label in set(labels)]
    return np.mean([min(distance(a, b) for b in means if b is not a) for a in means])


def softmax(scores):
    powers = [math.exp(score - max(scores)) for score in scores]
    return [power / sum(powers) for power in powers]


def sigmoid(x):
    return (1 + math.tanh(x / 2)) / 2


def statistics(values):
    mean = sum(values) / len(values)
    m2, m3, m4 = (sum((value - mean) ** k for value in values) / len(values) for k in (2, 3, 4))
    return [min(values), max(values), m2, m3 / m2**1.5, m4 / m2**2 - 3]


def mask_network(weights1, bias1, weights2, bias2):
    def thresholds(five):
        beta, gamma = weights2 @ np.tanh(weights1 @ five + bias1) + bias2
        return 2 * sigmoid(beta), 30 * sigmoid(gamma)

    return thresholds


def likeness(point, members, distance, unit, slopes, origin):
    """The log-odds that the point is of the class with these examples."""
    mean = sum(members) / len(members)
    sides = [distance(point, mean), distance(point, origin), distance(mean, origin)]
    terms = [side / unit for side in sides] + [1]
    return sum((slopes[i] + slopes[i + 4] / len(members)) * terms[i] for i in range(4))


def junk_share(odds):
    shares = [percent / 100 for percent in range(1, 100, 2)]
    ratios = [sum(map(math.exp, row)) / len(row) for row in odds]
    chances = [math.prod(share + (1 - share) * ratio for ratio in ratios) for share in shares]
    return np.dot(shares, chances) / sum(chances)


def guard(strengths, **likeness_parameters):
    sharpness, fairness, strictness, margin, wariness, caution = strengths

    def weigh(pool, prototypes, members, distance, temperature):
        classes = range(len(members))
        shots, means = [len(own) for own in members], [sum(own) / len(own) for own in members]
        odds = [
            [likeness(u, own, distance, **likeness_parameters) for own in members] for u in pool
        ]
        junk = junk_share(odds) * len(pool)
        by_chance = np.var(means, axis=0, ddof=1).sum() * (1 / len(means) + 1 / len(pool))
        drift = math.dist(np.mean(pool, axis=0), np.mean(means, axis=0)) ** 2 / by_chance
        needed = math.exp(margin) * ((1 + drift) / 2) ** wariness
        needed *= (1 + junk / sum(shots)) ** caution
        soft = [
            softmax([-sharpness * distance(u, p) / temperature for p in prototypes]) for u in pool
        ]
        crowds = [shots[c] + sum(row[c] for row in soft) for c in classes]
        weights = np.zeros((len(pool), len(members)))
        for j, u in enumerate(pool):
            claims = [soft[j][c] / crowds[c] ** fairness for c in classes]
            for c in classes:
                others = np.mean([distance(u, means[k]) for k in classes if k != c])
                admitted = 1 / (1 + (needed * distance(u, means[c]) / others) ** strictness)
                weights[j, c] = claims[c] / sum(claims) * admitted
        gains = [0.01 + sum(weights[:, c]) for c in classes]
        for c in classes:
            weights[:, c] *= min(gains) / gains[c]
        return weights

    return weigh


def weigh(method, pool, prototypes, distance, temperature, radius, offset, thresholds):
    """w[j][c]."""
    weights = np.zeros((len(pool), len(prototypes)))
    for j, point in enumerate(pool):
        distances = [distance(point, prototype) for prototype in prototypes]
        if method == "hard":
            weights[j, distances.index(min(distances))] = 1
        elif method in ("soft", "masked"):
            weights[j] = softmax([-d / temperature for d in distances])
        elif method == "cluster":
            distances.append(distance(point, np.zeros_like(point)))
            radii = [1] * len(prototypes) + [radius]
            scores = [
                -d / (temperature * r**2) - (math.log(2 * math.pi) / 2 + math.log(r))
                for d, r in zip(distances, radii, strict=True)
            ]
            scores[-1] += offset
            weights[j] = softmax(scores)[:-1]
        else:
            assert method == "none", f"{method} has no reference yet"
    if method == "masked":
        for c, prototype in enumerate(prototypes):
            distances = [distance(point, prototype) for point in pool]
            normalized = [d * len(distances) / sum(distances) for d in distances]
            beta, gamma = thresholds(np.array(statistics(normalized)))
            for j, value in enumerate(normalized):
                weights[j, c] *= sigmoid(-gamma * (value - beta))
    return weights


def classify(method, distance_name, steps, support, labels, pool, queries, guarded, **parameters):
    """Each step's prototypes, each step's weights, and the queries' final probabilities."""
    distance = make_distance(distance_name, support, labels)
    members = [support[labels == c] for c in range(labels.max() + 1)]
    history, all_weights = [[sum(points) / len(points) for points in members]], []
    for _ in range(steps):
        if method == "guarded":
            weights = guarded(pool, history[-1], members, distance, parameters["temperature"])
        else:
            weights = weigh(method, pool, history[-1], distance, **parameters)
        prototypes = []
        for c, points in enumerate(members):
            total, count = sum(points), len(points)
            for j, point in enumerate(pool):
                total, count = total + weights[j, c] * point, count + weights[j, c]
            prototypes.append(total / count)
        history.append(prototypes)
        all_weights.append(weights)
    probabilities = [
        softmax([-distance(query, p) / parameters["temperature"] for p in history[-1]])
        for query in queries
    ]
    return np.array(history), np.array(all_weights), np.array(probabilities)
