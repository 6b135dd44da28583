import { createGenerator } from "@quantab/core";
import { describe, expect, test } from "vitest";
import { bestSingle, blend, greedy, greedyRounds, guardedGreedy, uniform } from "./index.js";

// Every target is 0, so a member's predictions are its errors. All expected values are by hand.
const squares = (predictions) => predictions.reduce((total, value) => total + value ** 2, 0);
const members = (...rows) => rows.map((row) => Float64Array.from(row));

test("uniform shares make the plain mean", () => {
  const pool = members([1, 2], [3, 6]);
  expect([...blend(pool, uniform(pool))]).toEqual([2, 4]);
});

test("fixed rounds all count, and a tie goes to the first member", () => {
  // The picks are −1; 3, at a tie; −1; −1, which reaches 0; and −1 again, which leaves it.
  const pool = members([Number.NaN], [3], [-1]);
  expect([1, 2, 4, 5].map((rounds) => greedyRounds(pool, squares, rounds))).toEqual([
    [0, 0, 1],
    [0, 0.5, 0.5],
    [0, 0.25, 0.75],
    [0, 0.2, 0.8],
  ]);
});

test("the best single member is the first with the lowest finite error", () => {
  expect(bestSingle(members([Number.NaN], [3], [-1], [1]), squares)).toEqual([0, 0, 1, 0]);
});

describe("greedy", () => {
  test("adds the member that cancels the first one's error, not the second best", () => {
    // Alone: 1, 1.44, 4. With the first, the second gives 1.1 and the third −0.5; all three give 0.2 / 3.
    const pool = members([1], [1.2], [-2]);
    expect(greedy(pool, squares, { rounds: 2 })).toEqual([0.5, 0, 0.5]);
    expect(greedy(pool, squares, { rounds: 9 })).toEqual([1 / 3, 1 / 3, 1 / 3]);
  });

  test("stops when no member helps", () => {
    expect(greedy(members([1], [2], [3]), squares, { rounds: 3 })).toEqual([1, 0, 0]);
  });

  test("with replacement, finds unequal shares and keeps the best round", () => {
    // 3 · 1 − 3 = 0 in the fourth round; the fifth is worse.
    expect(greedy(members([1], [-3]), squares, { rounds: 5, replacement: true })).toEqual([0.75, 0.25]);
  });
});

describe("guarded greedy", () => {
  const noisy = (rows, sizes) => {
    const generator = createGenerator(rows);
    const targets = Float64Array.from({ length: rows }, () => generator.normal());
    const pool = sizes.map((size) => targets.map(() => size * generator.normal()));
    return { targets, pool, generator };
  };

  test("with many rows, weighs independent errors by their inverse variances", () => {
    const { targets, pool, generator } = noisy(20_000, [1, 2, 30]);
    const shares = guardedGreedy(pool, targets, { generator });
    expect(shares[0]).toBeCloseTo(0.8, 1);
    expect(shares[2]).toBe(0);
  });

  test("with few rows, spreads over equally good members where plain greedy bets on some", () => {
    const { targets, pool, generator } = noisy(20, Array(8).fill(0.1));
    const errorOf = (predictions) => squares(predictions.map((value, row) => value - targets[row]));
    const plain = greedy(pool, errorOf, { rounds: 16, replacement: true });
    expect(squares(guardedGreedy(pool, targets, { generator }))).toBeLessThan(squares(plain) / 1.5);
  });
});
