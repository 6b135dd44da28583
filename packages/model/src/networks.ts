/** A weighted mean of trained networks, and the way that a model file holds it. */
import {
  type BackboneMethods,
  type HasDefinition,
  type Json,
  type ObjectiveMethods,
  type Stored,
  specOf,
} from "@quantab/core";
import type { Network, Networks } from "@quantab/core/internal";
import * as z from "zod/mini";
import { rebuild } from "./plugins.js";
import { byFolder, inFolder } from "./tensor-names.js";

export function storeNetworks({ encoders, members, offset, nonNegative }: Networks): Stored {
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
  const tensors = [
    ...encoders.flatMap((encoder, i) => inFolder(`encoder${i}`, encoder.tensors)),
    ...members.flatMap(({ weights }, i) => inFolder(`member${i}`, weights)),
  ];
  return { state: state as unknown as Json, tensors: Object.fromEntries(tensors) };
}

export function restoreNetworks(stored: Stored, plugins: readonly HasDefinition[]): Networks {
  const spec = z.looseObject({ name: z.string() });
  const [number, position] = [z.number(), z.int().check(z.nonnegative())];
  const state = z
    .strictObject({
      offset: number,
      nonNegative: z.boolean(),
      encoders: z.array(z.unknown()),
      networks: z.array(
        z.strictObject({
          backbone: spec,
          objective: spec,
          state: z.unknown(),
          logShift: z.optional(number),
          readout: z.optional(z.enum(["median", "mean"])),
          scaling: z.strictObject({ offset: number, scale: number }),
          prior: z.optional(z.array(number)),
          range: z.optional(z.tuple([number, number])),
          seed: number,
        }),
      ),
      members: z.array(
        z.strictObject({
          network: position,
          encoder: position,
          share: number,
          correction: z.optional(z.strictObject({ factor: number, offset: number })),
        }),
      ),
    })
    .parse(stored.state);

  const groups = byFolder(stored.tensors);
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
      throw new RangeError(`Member ${i} names a network or an encoder that is not there.`);
    return { ...rest, network: networks[network], encoder, weights: groups.get(`member${i}`) ?? {} };
  });
  return { ...state, encoders, members };
}
