"""Model-labelling a photo with nearness, for fitting the head.

The teachers' opinions are fused. Their steps are moved onto the regions that a photo's publishers have drawn, and
elsewhere onto changes of colour.
"""
from pathlib import Path

import cv2
import numpy as np
import scipy.io

DPT_SHARE, BASE_SHARE = 0.4, 0.22
REACH = 0.02  # Of the picture's size: how far DPT's steps lie off, or are blurred.
LEAST_STEP = 0.2  # In deviations of the nearness.
UNDRAWN_TRUST = 0.7
SNAP_SHARE = 0.6  # Colour misleads where both sides of a step are textured.


def blur(values: np.ndarray, sigma: float) -> np.ndarray:
    return cv2.GaussianBlur(values.astype(np.float32), (0, 0), sigma)


def standardise(values: np.ndarray) -> np.ndarray:
    return (values - values.mean()) / (values.std() + 1e-6)


def distance_inside(mask: np.ndarray) -> np.ndarray:
    return cv2.distanceTransform(mask.astype(np.uint8), cv2.DIST_L2, 3)


def follow(values: np.ndarray, guide: np.ndarray, size: float) -> np.ndarray:
    """Smooths over that share of the picture's size, but not across the guide's steps (He, Sun and Tang's guided filter)."""
    def mean(x: np.ndarray) -> np.ndarray:
        return cv2.blur(x, (int(size * guide.size**0.5) | 1,) * 2)

    gain = (mean(guide * values) - mean(guide) * mean(values)) / (mean(guide * guide) - mean(guide) ** 2 + 0.02)
    return mean(gain) * guide + mean(mean(values) - gain * mean(guide))


def fuse(opinions: dict[str, np.ndarray], size: tuple[int, int]) -> np.ndarray:
    """The large head has the best outlines, and the others change its shapes. DPT misreads some layouts, and then has less say."""
    head, base, dpt = (standardise(cv2.resize(opinions[name].astype(np.float32), size)) for name in ("head", "base", "dpt"))
    dpt_share = DPT_SHARE * np.interp((dpt * standardise(head + base)).mean(), (0.5, 0.85), (0.2, 1))
    return standardise(head + np.float32(dpt_share) * follow(dpt - head, head, 0.02) + BASE_SHARE * follow(base - head, head, 0.1))


def continued(nearness: np.ndarray, known: np.ndarray, reach: float) -> np.ndarray:
    """The known values, carried outwards. The wide blur counts only where the narrow one finds nothing."""
    sums = [blur(values, reach * 0.6) + 1e-3 * cv2.blur(values.astype(np.float32), (int(8 * reach) | 1,) * 2) for values in (nearness * known, known)]
    return sums[0] / (sums[1] + 1e-12)


def sides(nearness: np.ndarray, mask: np.ndarray, reach: float) -> tuple[np.ndarray, np.ndarray]:
    """What the nearness would be if the mask's inside, or its outside, went on across the outline."""
    inward = distance_inside(mask)
    return continued(nearness, inward > min(0.6 * reach, inward.max() / 2), reach), continued(nearness, distance_inside(~mask) > 0.8 * reach, reach)


def read_regions(path: Path | None) -> list[np.ndarray]:
    """Masks from a file of BSDS500's segments, or of the clothing set's labels, of which all but 0 are the person."""
    if not path:
        return []
    labels = scipy.io.loadmat(path, simplify_cells=True)
    if "groundtruth" in labels:
        return [cv2.medianBlur((labels["groundtruth"] > 0).astype(np.uint8), 5) > 0]
    segments = min((drawing["Segmentation"] for drawing in labels["groundTruth"]), key=np.max)
    return [mask for label in np.unique(segments) if 0.03 < (mask := segments == label).mean() < 0.7]


def snap_to_colour(nearness: np.ndarray, picture: np.ndarray, reach: float) -> np.ndarray:
    """A pixel on a step joins the nearer or the farther side, by where it lies and by whose colour it has."""
    window = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (int(reach) | 1,) * 2)
    low, high = cv2.erode(nearness, window), cv2.dilate(nearness, window)
    place, colour = (nearness - low) / (high - low + 1e-4), cv2.cvtColor(picture / np.float32(255), cv2.COLOR_RGB2Lab)
    to_far, to_near = (np.square(colour - blur(colour * side[..., None], reach / 2) / blur(side, reach / 2)[..., None]).sum(2)
                       for side in ((1 - place) ** 4 + 1e-6, place**4 + 1e-6))
    nearer = 1 / (1 + np.exp(-8 * (place - 0.5) - 3 * blur((to_far - to_near) / (to_far + to_near + 100), 0.7)))
    wide = cv2.morphologyEx(nearness, cv2.MORPH_GRADIENT, np.ones((int(3 * reach) | 1,) * 2))
    is_step = np.interp((high - low) / (wide + 1e-4), (0.35, 0.6), (0, 1)) * np.interp(high - low, (LEAST_STEP / 3, LEAST_STEP), (0, 1))
    return (nearness + is_step * (low + nearer * (high - low) - nearness)).astype(np.float32)


def find_cut_out(nearness: np.ndarray, masks: list[np.ndarray]) -> np.ndarray:
    """Of those masks, and of all that is nearer than some level, the one that a step runs round best. It may be empty."""
    levels = [cv2.connectedComponents((nearness > level).astype(np.uint8))[1] for level in np.quantile(nearness, np.linspace(0.4, 0.9, 8))]
    largest = [parts == 1 + np.bincount(parts.ravel(), minlength=2)[1:].argmax() for parts in levels]
    drop = nearness - cv2.erode(nearness, np.ones((5, 5)))
    best, best_share = np.zeros(nearness.shape, bool), 0.65
    for mask in masks + largest:
        outline = mask & (distance_inside(mask) < 1.5)
        is_whole = outline.any() and mask.mean() > 0.04 and mask[0].mean() + mask[:, 0].mean() + mask[:, -1].mean() < 0.15
        if is_whole and (share := (drop[outline] > LEAST_STEP).mean()) > best_share:
            best, best_share = mask, share
    return best


def swelling(mask: np.ndarray) -> np.ndarray:
    """DPT makes bodies flat. One that is as deep as it is wide is nearer in its middle by its radius over the focal length."""
    inward = distance_inside(mask)
    radius = inward.max() + 1
    return blur(0.35 * radius * (1 - np.cos(np.pi * inward / radius)), 0.01 * mask.size**0.5) * mask / mask.size**0.5


def sharpen(nearness: np.ndarray, picture: np.ndarray, masks: list[np.ndarray]) -> dict[str, np.ndarray]:
    """Takes each side's nearness up to the masks' outlines. Other steps get less trust."""
    size = nearness.shape[::-1]
    small = cv2.resize(nearness, None, fx=0.4, fy=0.4, interpolation=cv2.INTER_AREA)
    reach = REACH * nearness.size**0.5
    bend = cv2.resize(blur(np.abs(small - blur(small, 0.4 * reach)), 0.2 * reach), size)
    nearness = nearness + SNAP_SHARE * (snap_to_colour(nearness, picture, reach) - nearness)
    trust = np.interp(bend, (0.02, 0.06), (1, UNDRAWN_TRUST))
    masks = [cv2.resize(mask.astype(np.float32), size) > 0.5 for mask in sorted(masks, key=np.sum, reverse=True)]
    for mask in masks:
        front, back = (cv2.resize(side, size) for side in sides(small, cv2.resize(mask.astype(np.float32), small.shape[::-1]) > 0.5, 0.4 * reach))
        away = (distance_inside(mask) / 0.6 + distance_inside(~mask)) / reach
        share = np.interp(away, (0.7, 1.4), (1, 0)) * np.interp(front - back, (LEAST_STEP / 3, LEAST_STEP), (0, 1))
        nearness, trust = nearness + share * (np.where(mask, front, back) - nearness), np.maximum(trust, share)
    cut_out = find_cut_out(nearness, masks)
    nearness = nearness - nearness.min() + 0.02
    return {"nearness": (nearness * (1 + swelling(cut_out))).astype(np.float16), "trust": (255 * trust).astype(np.uint8), "cut_out": cut_out}


def label(opinions: dict[str, np.ndarray], regions: Path | None) -> dict[str, np.ndarray]:
    picture = opinions["picture"]
    return {"picture": picture, **sharpen(fuse(opinions, picture.shape[1::-1]), picture, read_regions(regions))}
