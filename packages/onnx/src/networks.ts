/** All of a model's networks, as `networkPredictor` runs them. */
import { type Networks, traceForward, type WeightedNetwork } from "@quantab/core/internal";
import type { Cells } from "./cells.js";
import { keysOf } from "./draws.js";
import { type Estimated, meanOf, type Shared } from "./estimates.js";
import { type Encoded, encode } from "./features.js";
import { knotsOf } from "./knots.js";
import { checkKeys } from "./refusals.js";
import { translate } from "./traced.js";
import type { Value } from "./value.js";

export function estimateNetworks(networks: Networks, cells: Cells, spread: boolean): Estimated {
  checkKeys("ensemble", networks, ["encoders", "networks", "members", "offset", "nonNegative"]);
  const encoded = networks.encoders.map((encoder) => encode(cells, encoder));
  const members = networks.members.map((member) => estimateMember(member, encoded[member.encoder], spread));
  const values = members.reduce(
    (total, own) => total.add(own.values.mul(own.share)),
    cells.zeros.add(networks.offset),
  );
  return {
    values: networks.nonNegative ? values.clamp(0, Infinity) : values,
    offsets: meanOf(members, "offsets"),
  };
}

function estimateMember(member: WeightedNetwork, encoded: Encoded, spread: boolean): Shared {
  const { network, weights, share, correction } = member;
  checkKeys("member", member, ["network", "weights", "encoder", "share", "correction"]);
  checkKeys("network", network, [
    "backbone",
    "objective",
    "state",
    "logShift",
    "readout",
    "scaling",
    "prior",
    "range",
    "seed",
  ]);
  const { scaling, logShift, prior, range, objective } = network;
  const { numeric, categorical, zeros } = encoded;
  const { point, context } = traceForward(network, weights, encoded, 1);
  const distribution = spread && !prior ? objective.distribution?.(context) : undefined;
  const reader = distribution && knotsOf(distribution);
  const inputs = { numeric, categorical, keys: keysOf(encoded, network.seed) };
  const [points, ...parts] = translate([point, ...(reader?.outputs ?? [])], inputs, weights, zeros);
  if (prior) return { share, values: points.reshape([0, prior.length]) };

  const fromScaled = (scaled: Value): Value => {
    const value = scaled.mul(scaling.scale).add(scaling.offset);
    return logShift === undefined ? value : value.apply("Exp").sub(logShift);
  };
  if (correction) checkKeys("correction", correction, ["factor", "offset"]);
  const values = correction
    ? fromScaled(points).mul(correction.factor).add(correction.offset)
    : fromScaled(points);
  if (!reader) return { share, values };
  const knots = reader.read(parts); // [N, K, 7]
  const held = logShift === undefined ? knots : knots.min((range?.[1] ?? 0) + 1);
  return { share, values, offsets: fromScaled(held).reduce("Mean", [1], false).sub(values) };
}
