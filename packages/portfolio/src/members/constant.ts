import type { Member } from "../member.js";

/** For a target that has one value in every row. */
export const constantMember: Member = {
  name: "a constant",
  tasks: ["regression"],
  weighted: true,
  cost: 0,
  async learn({ train, validation }, { task: { target } }) {
    const [offset] = train.targets;
    const { targets } = validation ?? train;
    const values = targets.map(() => offset);
    const message = `The target ${JSON.stringify(target)} is ${offset} in every row, so the model predicts that.`;
    return [
      {
        heldOut: {
          targets,
          reduced: values,
          estimate: { values },
          source: validation ? undefined : "the training rows",
        },
        size: 1,
        parts: [],
        warnings: [{ code: "constant_target", message, column: target, details: { columns: [target] } }],
        addTo: (assembly, share) => assembly.addNetworks({ encoders: [], members: [], offset }, share),
      },
    ];
  },
};
