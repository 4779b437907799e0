"""Expected rolls were derived, without pbem, from digests made with `openssl mac BLAKE2BMAC`."""

from collections import Counter
from itertools import permutations

import pytest

from pbem.core.dice import Dice, seed_from_number, seed_hash

ZEROS = bytes(32)


def faces(stream, count):
    return [stream.die() for _ in range(count)]


def chi_square(counts, expected):
    return sum((counts[value] - share) ** 2 / share for value, share in expected.items())


def test_a_die_is_the_next_byte_of_the_digest_modulo_six():
    # ["food", "ermor"], block 0: 2D C5 CE 8E 9B 82
    assert faces(Dice(ZEROS)("food", "ermor"), 6) == [4, 6, 3, 5, 6, 5]


def test_several_dice_are_added():
    assert Dice(ZEROS)("food", "ermor").roll(3, 6) == 4 + 6 + 3


def test_a_byte_that_would_favour_the_low_faces_is_passed_over():
    # Bytes 52 to 55 are 88 FD C5 26, and FD is over 251.
    assert faces(Dice(ZEROS)("food", "ermor"), 54)[51:] == [5, 6, 3]


def test_a_stream_goes_on_into_the_next_block():
    # Block 0 ends F2 6A and gives 63 dice; block 1 starts 77 BE.
    assert faces(Dice(ZEROS)("food", "ermor"), 65)[61:] == [3, 5, 6, 5]


def test_a_large_die_takes_two_bytes():
    assert Dice(ZEROS)("food", "ermor").die(1000) == 0x2DC5 % 1000 + 1


def test_the_turn_and_attempt_are_part_of_the_label():
    # [3, 0, "food", "ermor"], block 0: 5F EF 4A 92
    assert faces(Dice(ZEROS, 3, 0)("food", "ermor"), 4) == [6, 6, 3, 3]


def test_seeds_and_their_hashes_can_be_checked_with_sha256sum():
    assert seed_from_number(1).hex().startswith("6b86b273ff34fce19d6b804eff5a3f57")
    assert seed_hash(ZEROS).startswith("60e05bd1b195af2f94112fa7197a5c88")


def test_one_actors_rolls_never_shift_anothers():
    dice = Dice(ZEROS)
    first = faces(dice("food", "ermor"), 3)
    dice("food", "ulm").roll(100, 6)
    assert first + faces(dice("food", "ermor"), 3) == [4, 6, 3, 5, 6, 5]


def test_keys_that_would_run_together_give_different_streams():
    keys = [("ab", "c"), ("a", "bc"), ("abc",), (1, 2), (12,), ("1", "2"), ('a", "bc',)]
    assert len({Dice(ZEROS)(*key).die(10**12) for key in keys}) == len(keys)


# The bounds are those that fair dice pass 999 times in 1,000.
@pytest.mark.parametrize(("sides", "bound"), [(6, 20.5), (20, 43.8), (100, 148.2), (256, 330.5)])
def test_every_face_is_as_likely_as_another(sides, bound):
    stream = Dice(ZEROS)("fair", sides)
    counts = Counter(stream.die(sides) for _ in range(100 * sides))
    assert sorted(counts) == list(range(1, sides + 1))
    assert chi_square(counts, dict.fromkeys(counts, 100)) < bound


def test_the_first_rolls_of_neighbouring_streams_follow_the_curve_of_3d6():
    ways = [1, 3, 6, 10, 15, 21, 25, 27, 27, 25, 21, 15, 10, 6, 3, 1]
    counts = Counter(Dice(ZEROS, turn)("food").roll(3, 6) for turn in range(216 * 20))
    assert chi_square(counts, {total: 20 * n for total, n in enumerate(ways, 3)}) < 37.7


def test_every_shuffle_is_as_likely_as_another():
    stream = Dice(ZEROS)("shuffle")
    counts = Counter(tuple(stream.shuffled("abcd")) for _ in range(2400))
    assert chi_square(counts, dict.fromkeys(permutations("abcd"), 100)) < 49.7


def test_a_weighted_choice_follows_its_weights_and_never_takes_a_zero():
    stream = Dice(ZEROS)("weighted")
    options = [("never", 0), ("seldom", 1), ("often", 3), ("nor this", 0)]
    counts = Counter(stream.weighted(options) for _ in range(2000))
    assert set(counts) == {"seldom", "often"}
    assert chi_square(counts, {"seldom": 500, "often": 1500}) < 10.8


def test_a_choice_and_a_chance_are_one_die():
    assert Dice(ZEROS)("food", "ermor").choice("abcdef") == "d"
    # 0x2D is 45, so the d100 shows 46.
    assert Dice(ZEROS)("food", "ermor").chance(46)
    assert not Dice(ZEROS)("food", "ermor").chance(45)
