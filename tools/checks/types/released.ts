/** Programs that compiled against 0.1.0 and ran correctly. `pnpm run typecheck` compiles them, and nothing runs them. */
import type { HasDefinition } from "@quantab/core";
import { loadModel, type Prediction, type Rows } from "@quantab/model";
import {
  type Configuration,
  type FitOptions,
  type FittedModel,
  fit,
  type Model,
  type Row,
  type TuneOptions,
  tune,
} from "quantab";
import { fit as fitInBrowser } from "quantab/browser";

type House = {
  id: number;
  size: number;
  city: string;
  unit_price: number;
  owner: { age: number };
  2024: number;
};
declare const [houses, records, bytes]: [House[], Row[], Uint8Array];
declare const [name, names, outside]: [string, string[], HasDefinition];
declare const [options, tuning, configuration]: [FitOptions, TuneOptions, Configuration];
const target = "unit_price";

// Names that the compiler cannot see.
await fit(houses, { target: name, ignore: names, categorical: [name, "city"], time: name });
await fit(houses, { target, backbone: name, objective: { name }, optimizer: "adamw" });
await fit(houses, { target, members: [{ backbone: { name: "mlp" } }, { backbone: name }] });
await fit(houses, { target: `unit_${name}`, objective: `adaqr${name}` as const });
await fit(houses, { target: name as string & { brand: "column" } });
await fit(houses, options);
await fit(houses, { ...options, target });
await fit(houses, { ...configuration, target });
await tune(houses, tuning);
await fit(houses, { ...(await tune(houses, { target, trials: 2, study: "trials" })).config, target });
await fitInBrowser(houses, options as FitOptions<Rows>);
export const forward = (...given: Parameters<typeof fit>): ReturnType<typeof fit> => fit(...given);
export const given: Parameters<typeof fit>[1] = {
  target,
  ignore: ["id"],
  backbone: "mine",
  plugins: [outside],
};
export const plain: (data: string | Rows, options: FitOptions) => Promise<FittedModel> = fit;

// Rows that it cannot see.
(await fit("houses.csv", { target: "anything", ignore: ["else"] })).predict([{ size: 1 }]);
await fit(records, { target: "anything" });
await fit(houses as Rows, { target: "anything" });
(await fit(JSON.parse(name), { target: "anything" })).predict([{ size: 1 }]);
(await fit([JSON.parse(name)], { target: "anything" })).predict([{ size: 1 }]);

// Other ways to name a column.
await fit(houses, { target: "Unit Price", ignore: ["ID", "owner.age", "2024", "size"] });
await fit([] as ({ a: number; y: number } | { b: number; y: number })[], { target: "y", ignore: ["a", "B"] });

// Outside plugins.
await fit(houses, { target, objective: "mine", backbone: { name: "other", width: 3 }, plugins: [outside] });
await fit(houses, { target, objective: "mine", plugins: options.plugins });
await fit(houses, { target, objective: outside });

// Generic callers.
export async function anyRows<T extends Row>(rows: T[]): Promise<Model> {
  const model = await fit(rows, { target: "price", ignore: ["id"] });
  model.predict([...rows, { size: 1 }]);
  return model;
}
export const anyField = <T extends Row>(rows: T[], key: keyof T & string): Promise<FittedModel> =>
  fit(rows, { target: key });
export const anyHouse = <T extends House>(rows: T[]): Promise<Model> => fit(rows, { target, ignore: names });
export const anyName = <N extends string>(key: N): Promise<Model> =>
  fit(houses, { target: key, backbone: key });
export const anyOptions = <O extends FitOptions>(own: O): Promise<Model> => fit(houses, own);

// At `predict`: a dropped identifier left out, a gap left out, another key, another spelling, a number as text.
let model = await fit(houses, { target });
model.predict([{ size: 1, city: "Oslo", note: "new" }, { Size: "2" }]);
model.predict(records);
model = await fit([{ x: 1, y: 2 }], { target: "y" });
export const models: Model[] = [model, loadModel(bytes)];

// Options that are a part of something larger.
const settings = { quantiles: [0.5], port: 80 };
await model.predictAsync(records, settings);
await model.predictAsync(records, { ...settings });
await model.predictAsync(records, name ? settings : undefined);
await model.predictAsync(records, name ? { quantiles: [0.5] } : {});
await model.predictAsync(records, JSON.parse(name));
export const anyAsked = <O extends { quantiles?: number[] }>(own: O): Promise<Prediction> =>
  model.predictAsync(records, own);
export const passed = (own: Parameters<Model["predictAsync"]>[1]): Promise<Prediction> =>
  model.predictAsync(records, { ...own, quantiles: own?.quantiles });

// Wrappers.
export const logged: Model = {
  ...model,
  predict: (rows) => ("columns" in rows ? [] : model.predict(rows.filter((row) => row.size))),
  predictAsync: (rows, asked) => model.predictAsync(rows, { quantiles: asked?.quantiles }),
};
export const forwarded: FittedModel = { ...model, predictAsync: (...all) => model.predictAsync(...all) };
export const mocked: Model = { ...model, predictAsync: async () => ({ predictions: [1], warnings: [] }) };
export class Cached implements Pick<Model, "predict" | "predictAsync"> {
  predict(rows: readonly Row[]): number[] {
    return model.predict(rows);
  }
  predictAsync(rows: Rows, asked?: { quantiles?: readonly number[] }): Promise<Prediction> {
    return model.predictAsync(rows, asked);
  }
}
