/** A weighted mean of trained networks, and the way that a model file holds it. */
import {
  type BackboneMethods,
  findPlugin,
  type HasDefinition,
  type HostTensors,
  type Json,
  type ObjectiveMethods,
  type Plugin,
  type PluginKind,
  type Stored,
  specOf,
  UsageError,
} from "@quantab/core";
import type { Ensemble, Network } from "@quantab/core/internal";
import * as z from "zod/mini";

export function storeEnsemble({ encoders, members, offset, nonNegative }: Ensemble): Stored {
  const networks = [...new Set(members.map(({ network }) => network))];
  const state = {
    offset,
    nonNegative,
    encoders: encoders.map(({ state }) => state),
    networks: networks.map((network) => ({
      ...network,
      backbone: specOf(network.backbone),
      objective: specOf(network.objective),
    })),
    members: members.map(({ network, encoder, share, correction }) => ({
      network: networks.indexOf(network),
      encoder,
      share,
      correction,
    })),
  };
  const groups = [
    ...encoders.map(({ tensors }, i) => [`encoder${i}`, tensors] as const),
    ...members.map(({ weights }, i) => [`member${i}`, weights] as const),
  ];
  const tensors = groups.flatMap(([group, values]) =>
    Object.entries(values).map(([name, { shape, data }]) => [`${group}/${name}`, { shape, data }]),
  );
  // Through JSON now, so that a model predicts the same before it is saved as after.
  return { state: JSON.parse(JSON.stringify(state)), tensors: Object.fromEntries(tensors) };
}

export function restoreEnsemble(stored: Stored, plugins: readonly HasDefinition[]): Ensemble {
  const spec = z.looseObject({ name: z.string() });
  const [number, position] = [z.number(), z.int().check(z.nonnegative())];
  const state = z
    .object({
      offset: number,
      nonNegative: z.boolean(),
      encoders: z.array(z.unknown()),
      networks: z.array(
        z.object({
          backbone: spec,
          objective: spec,
          state: z.unknown(),
          logShift: z.optional(number),
          scaling: z.object({ offset: number, scale: number }),
          range: z.optional(z.tuple([number, number])),
          seed: number,
        }),
      ),
      members: z.array(
        z.object({
          network: position,
          encoder: position,
          share: number,
          correction: z.optional(z.object({ factor: number, offset: number })),
        }),
      ),
    })
    .parse(stored.state);

  const groups = new Map<string, Record<string, HostTensors[string]>>();
  for (const [name, value] of Object.entries(stored.tensors)) {
    const [group, ...rest] = name.split("/");
    if (!groups.has(group)) groups.set(group, Object.create(null));
    (groups.get(group) ?? {})[rest.join("/")] = value;
  }
  const networks: Network[] = state.networks.map((network) => ({
    ...network,
    backbone: rebuild<BackboneMethods>(plugins, "backbone", network.backbone),
    objective: rebuild<ObjectiveMethods<unknown>>(plugins, "objective", network.objective),
  }));
  const encoders = state.encoders.map((own, i) => ({
    state: own as Json,
    tensors: groups.get(`encoder${i}`) ?? {},
  }));
  const members = state.members.map(({ network, encoder, ...rest }, i) => {
    if (network >= networks.length || encoder >= encoders.length)
      throw new RangeError(`Member ${i} is astray.`);
    return { ...rest, network: networks[network], encoder, weights: groups.get(`member${i}`) ?? {} };
  });
  return { ...state, encoders, members };
}

/** A plugin from its stored spec, or an error that names the plugin to bring. */
export function rebuild<Methods>(
  plugins: readonly HasDefinition[],
  kind: PluginKind,
  { name, ...options }: { name: string },
): Plugin<Methods> {
  if (!plugins.some(({ definition }) => definition.kind === kind && definition.name === name)) {
    throw new UsageError(
      `The model needs the ${kind} ${JSON.stringify(name)}, which is not loaded. ` +
        "Pass its module with --plugin, or the plugin itself to loadModel in `plugins`." +
        (kind === "estimator" ? " The loadModel of `quantab` knows the built-in foundation models." : ""),
      { code: "missing_plugin", kind, name },
    );
  }
  return findPlugin<Methods>(plugins, kind, name).create(options);
}
