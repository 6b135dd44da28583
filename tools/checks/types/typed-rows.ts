/** What the compiler must accept and refuse. `pnpm run typecheck` compiles it, and nothing runs it. */
import { mlp } from "@quantab/backbones";
import { loadModel as loadPortably } from "@quantab/model";
import { type Features, type FitOptions, type FittedModel, fit, loadModel, type Model, tune } from "quantab";
import { fit as fitInBrowser } from "quantab/browser";
import { expectTypeOf } from "vitest";

interface House {
  id: number;
  size: number;
  city: string;
  age: number | null;
  floor?: number;
  price: number;
}
declare const [houses, bytes, name]: [House[], Uint8Array, string];
const target = "price";

// @ts-expect-error
await fit(houses, { target: "prise" });
// @ts-expect-error
await fit([{ x: 1, y: 2 }], { target: "z" });
// @ts-expect-error
await fit(houses, { target: "prise", ignore: [name] });
// @ts-expect-error
await fit(houses, { target, ignore: ["id", "sise"] });
// @ts-expect-error
await fit(houses, { target, ignore: ["size.x"] });
// @ts-expect-error
await fit(houses, { target, categorical: ["town"] });
// @ts-expect-error
await fit(houses, { target, text: ["town"] });
// @ts-expect-error
await fit(houses, { target, weight: "count" });
// @ts-expect-error
await fit(houses, { target, increasing: ["size"], decreasing: ["agee"] });
// @ts-expect-error
await fit(houses, { target, time: "day" });
// @ts-expect-error
await fit(houses, { target, group: "town" });
// @ts-expect-error
await fit(houses, { target, sead: 1 });
// @ts-expect-error
await fitInBrowser(houses, { target: "prise" });
// @ts-expect-error
await tune(houses, { target: "prise", trials: 2, study: "trials" });

await fit(houses, { target, members: ["preset", { backbone: { name: "mlp", width: 8 }, objective: "mae" }] });
// @ts-expect-error
await fit("houses.csv", { target, backbone: "tabn" });
// @ts-expect-error
await fit(houses, { target, backbone: { name: "mlp" }, objective: "mes" });
// @ts-expect-error
await fit(houses, { target, objective: { name: "quantiles", count: 8 } });
// @ts-expect-error
await fit(houses, { target, backbone: mlp({ width: 8 }), optimizer: "adam" });
// @ts-expect-error
await fit(houses, { target, backbone: mlp, optimizer: "adam" });
// @ts-expect-error
await fit(houses, { target, members: [{ backbone: "mlp" }, { backbone: "tree" }] });

const model = await fit(houses, { target, ignore: ["id"], categorical: ["city"], validation: houses });
expectTypeOf(model).toEqualTypeOf<FittedModel<Features<House, "price" | "id">>>();
model.predict(houses);
model.predict([{ size: 80, city: null }]);
await model.evaluate([{ size: 80, city: "Oslo", price: 3 }]);
// @ts-expect-error
model.predict([{ size: 80 }]);
// @ts-expect-error
model.predict([{ size: 80, city: "Oslo", flor: 2 }]);
// @ts-expect-error
model.quantiles([{ size: "large", city: "Oslo" }], [0.5]);
export const general: Model = model;
(await fit(houses, { target: "Price", weight: "id", group: "city" })).predict([{ size: 80 }]);
(await fit(houses, { target } as FitOptions)).predict([{ size: 80 }]);
// @ts-expect-error
(await fitInBrowser(houses, { target })).predict([{ size: 80 }]);
// @ts-expect-error
(await tune(houses, { target, trials: 2, study: "trials" })).predict([{ size: 80 }]);

const points = [{ x: 1, y: 2 }];
const declared: Model<Features<(typeof points)[0], "y">> = await fit(points, { target: "y" });
// @ts-expect-error
declared.predict([{ y: 2 }]);

const loaded = loadModel<House, "flat" | "villa">(bytes);
expectTypeOf(loaded).toEqualTypeOf(loadPortably<House, "flat" | "villa">(bytes));
expectTypeOf(loaded.labels(houses)).toEqualTypeOf<("flat" | "villa")[]>();
// @ts-expect-error
loaded.predict([{ size: 80 }]);
export const untyped: Model = loaded;
untyped.predict(houses);

expectTypeOf((await general.predictAsync(houses, { quantiles: [0.5] })).quantiles).toEqualTypeOf<
  number[][]
>();
(await loaded.predictAsync(houses, { sets: 0.9 })).sets[0][0] satisfies "flat" | "villa";
// @ts-expect-error
(await model.predictAsync(houses)).quantiles[0];
// @ts-expect-error
(await model.predictAsync(houses, { sets: 0.9 })).quantiles[0];
// @ts-expect-error
(await model.predictAsync(houses, { quantiles: name ? [0.5] : undefined })).quantiles[0];
const explained = await model.predictAsync(houses, { quantiles: [0.5], contributions: true });
explained.contributions[0].base + explained.quantiles[0][0];
// @ts-expect-error
(await model.predictAsync(houses, { contributions: !name })).contributions[0];
// @ts-expect-error
await model.predictAsync(houses, { quantiles: [0.5], contribution: true });
// @ts-expect-error
await model.predictAsync(houses, { quantile: [0.5] });
// @ts-expect-error
await model.predictAsync(houses, { quantiles: 0.5 });
declare const perhaps: { quantiles?: number[] };
// @ts-expect-error
(await model.predictAsync(houses, perhaps)).quantiles[0];
