/** The plugins that a model file names. */
import {
  findPlugin,
  type HasDefinition,
  type Plugin,
  type PluginKind,
  UsageError,
  type Warning,
} from "@quantab/core";

/** A plugin as it was at the fit. */
export interface PluginVersion {
  readonly kind: string;
  readonly name: string;
  readonly version: string;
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

/** A warning for each plugin whose version is no longer the one that the model was fitted with. */
export function changedPlugins(
  stored: readonly PluginVersion[],
  plugins: readonly HasDefinition[],
): Warning[] {
  return stored.flatMap(({ kind, name, version }) => {
    const now = plugins.findLast(({ definition }) => definition.kind === kind && definition.name === name)
      ?.definition.version;
    const message =
      `The model was fitted with version ${version} of the ${kind} ${JSON.stringify(name)}, and version ${now} is loaded. ` +
      "Its predictions may have changed: load that version, or fit again.";
    return now === version
      ? []
      : { code: "plugin_changed", message, details: { kind, name, fitted: version, loaded: now } };
  });
}
