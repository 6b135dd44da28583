/** Coasts and districts run at any angle, while trees and embeddings cut along one column. So a place also gets its diagonals. */
import type { Column, Table } from "@quantab/core";

/** The positions of two columns that name a place on a map. */
export type Place = readonly [latitude: number, longitude: number];

const MOST_PLACES = 4;

/** Columns of numbers whose names differ in that word alone, such as `pickupLat` and `pickup_longitude`. */
export function findPlaces({ columns }: Table): Place[] {
  const withoutWord = (word: RegExp): (string | undefined)[] =>
    columns.map(({ name, kind }) => {
      const words = name
        .replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")
        .toLowerCase()
        .match(/\p{L}+|\p{N}+/gu);
      const others = words?.filter((own) => !word.test(own));
      return kind === "number" && others?.length !== words?.length ? others?.join() : undefined;
    });
  const longitudes = withoutWord(/^(lon|lng|long|longitude)$/);
  return withoutWord(/^(lat|latitude)$/)
    .flatMap((rest, latitude): Place[] =>
      rest !== undefined && longitudes.includes(rest) ? [[latitude, longitudes.indexOf(rest)]] : [],
    )
    .slice(0, MOST_PLACES);
}

/** The table with two more columns for each place: half the sum of its coordinates, and half their difference. */
export function withDiagonals({ rows, columns }: Table, places: readonly Place[]): Table {
  const diagonals = places.flatMap((place) => {
    const [north, east] = place.map((position) => (columns[position] as { values: Float64Array }).values);
    return [1, -1].map(
      (sign): Column => ({
        name: "",
        kind: "number",
        values: north.map((value, row) => (value + sign * east[row]) / 2),
      }),
    );
  });
  return { rows, columns: [...columns, ...diagonals] };
}
