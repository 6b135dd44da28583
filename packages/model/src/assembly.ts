/** Gathers what members have learnt into the parts of a model file. */
import { type Estimator, type Plugin, type PluginSpec, type Stored, specOf } from "@quantab/core";
import type { Networks, WeightedNetwork } from "@quantab/core/internal";
import { compactEnsemble } from "./compact.js";
import type { Ensemble } from "./file.js";
import { storeNetworks } from "./networks.js";
import { inFolder } from "./tensor-names.js";

/** An ensemble in the making. Each member adds itself, with its share. */
export interface Assembly {
  /** All networks make one part, in which they share their encoders. */
  addNetworks(networks: Omit<Networks, "nonNegative">, share: number): void;
  addEstimator(estimator: Estimator, stored: Stored, share: number): void;
  /** The ensemble, and the plugins that open it. With its error over the baseline's, it is rounded to suit that. */
  finish(nonNegative: boolean, relativeError?: number): { ensemble: Ensemble; plugins: Plugin[] };
}

export function createAssembly(): Assembly {
  const encoders: Stored[] = [];
  const members: WeightedNetwork[] = [];
  const ofNetworks = { offset: 0, share: 0 };
  const others: (Stored & { estimator?: PluginSpec; share: number })[] = [];
  const plugins: Plugin[] = [];
  return {
    addNetworks(networks, share) {
      for (const member of networks.members) {
        const encoder = networks.encoders[member.encoder];
        if (!encoders.includes(encoder)) encoders.push(encoder);
        members.push({ ...member, encoder: encoders.indexOf(encoder), share: share * member.share });
        plugins.push(member.network.backbone, member.network.objective);
      }
      ofNetworks.offset += share * networks.offset;
      ofNetworks.share += share;
    },
    addEstimator(estimator, { state, tensors }, share) {
      others.push({ estimator: specOf(estimator), state, tensors, share });
      plugins.push(estimator);
    },
    finish(nonNegative, relativeError) {
      const { offset, share } = ofNetworks;
      const within = members.map((member) => ({ ...member, share: member.share / share }));
      const networks =
        share > 0
          ? [
              {
                ...storeNetworks({ encoders, members: within, offset: offset / share, nonNegative: false }),
                share,
              },
            ]
          : [];
      const all = [...networks, ...others];
      const versions = plugins.map(
        ({ definition: { kind, name, version } }) => [`${kind} ${name}`, { kind, name, version }] as const,
      );
      const ensemble = {
        // Through JSON now, so that a model predicts the same before it is saved as after.
        parts: JSON.parse(JSON.stringify(all.map(({ tensors: _, ...part }) => part))),
        nonNegative,
        plugins: [...new Map(versions).values()],
        tensors: Object.fromEntries(all.flatMap(({ tensors }, i) => inFolder(`part${i}`, tensors))),
      };
      return {
        ensemble: relativeError === undefined ? ensemble : compactEnsemble(ensemble, relativeError),
        plugins,
      };
    },
  };
}
