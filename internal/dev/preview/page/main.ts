// Sets the stage for the current build.
import { followBuilds } from "../../page/builds.ts";
import { followAnswers, soleAnswer } from "./cards.ts";
import { showDock } from "./dock.ts";
import { Host, PLATFORM_CLIENT } from "./host.ts";
import { failure, watchForProblems } from "./problems.ts";
import { request, type Scene } from "./scene.ts";
import { applyTailwind } from "./tailwind.ts";
import { notice, part } from "./view.ts";
import { Workspace } from "./workspace.ts";

/** Returns a host with every module attached, or says why there is none. */
async function attachModules(scene: Scene, workspace: Workspace): Promise<Host | undefined> {
  const { modules, hasPlatformLibrary } = scene;
  const notices = part("notices");
  const unbuilt = modules.find(({ built }) => !built);
  if (unbuilt) {
    const advice = unbuilt === modules.at(-1) ? "Correct the build's errors." : "This package imports from it. Run `neuralis build ui` in its folder.";
    notices.append(notice("error", `${unbuilt.name} is not built`, advice));
    return undefined;
  }
  if (!hasPlatformLibrary && modules.some(({ imports }) => imports?.includes(PLATFORM_CLIENT))) {
    notices.append(notice("warning", "@neuralis/package-system is not installed", `What is imported from ${PLATFORM_CLIENT} is undefined in this preview.`));
  }
  let problem = "React is not available";
  try {
    const host = await Host.start(scene, workspace);
    for (const module of modules) {
      problem = `${module.name} did not load`;
      await host.attach(module);
    }
    return host;
  } catch (cause) {
    console.error(cause);
    notices.append(await failure(problem, cause));
    return undefined;
  }
}

// In a tab of its own, the stage has no page around it to reload it.
if (window === parent) {
  let shown: string | undefined;
  followBuilds(({ revision }) => {
    if ((shown ??= revision) !== revision) location.reload();
  });
}
watchForProblems();
const scene: Scene = await (await request(`/_preview/scene${location.search}`)).json();
document.title = `${scene.name} · preview`;
const workspace = new Workspace(scene);
if (soleAnswer) {
  const { tool } = soleAnswer;
  document.body.classList.add("stage-sole");
  for (const surface of scene.surfaces) if (surface.tools?.includes(tool)) workspace.open(surface);
  workspace.showAnswer(soleAnswer);
  new ResizeObserver(() => ((frameElement as HTMLElement).style.height = `${document.body.offsetHeight}px`)).observe(document.body);
} else {
  for (const surface of scene.surfaces) workspace.open(surface);
  void showDock(scene.dock, workspace);
  if (scene.surfaces.some(({ tools }) => tools)) followAnswers(new URLSearchParams(location.search).get("scenario") ?? "", (answer) => workspace.showAnswer(answer));
}

const needsReact = !soleAnswer || workspace.panels.some(({ surface }) => surface.renderer === "direct");
const host = needsReact && scene.modules.length > 0 ? await attachModules(scene, workspace) : undefined;
if (host) {
  // Before the first render, so that a widget which measures itself finds its classes applied.
  await applyTailwind(scene.classes).catch(async (cause: unknown) => part("notices").append(await failure("Tailwind is not applied", cause)));
  host.mount();
} else {
  for (const { surface, body } of workspace.panels) {
    if (surface.renderer === "direct" && !surface.lacks) body.append(notice("note", "Not mounted", "The package's module is not loaded."));
  }
}
