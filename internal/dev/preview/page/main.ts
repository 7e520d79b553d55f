// Sets the stage for the current build.
import { callerOf, chosenQuery, nameCallerInRequests } from "./caller.ts";
import { type Answer, followAnswers, soleAnswer } from "./cards.ts";
import { showDock } from "./dock.ts";
import { Host, PLATFORM_CLIENT } from "./host.ts";
import { keepLayout } from "./layout.ts";
import { failure, watchForProblems } from "./problems.ts";
import { request, type Scene } from "./scene.ts";
import { fetching, followServer, showCaller } from "./status.ts";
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

async function mountComponents(scene: Scene, workspace: Workspace): Promise<void> {
  const host = scene.modules.length > 0 ? await attachModules(scene, workspace) : undefined;
  if (host) {
    // Before the first render, so that a widget which measures itself finds its classes applied.
    await fetching("Tailwind", applyTailwind(scene.classes)).catch(async (cause: unknown) => part("notices").append(await failure("Tailwind is not applied", cause)));
    host.mount();
  } else {
    for (const { surface, body } of workspace.panels) {
      if (surface.renderer === "direct" && !surface.lacks) body.append(notice("note", "Not mounted", "The package's module is not loaded."));
    }
  }
}

async function showCardsAlone(scene: Scene, answer: Answer): Promise<void> {
  const workspace = new Workspace({ ...scene, surfaces: [] });
  const cards = scene.surfaces.filter(({ tools }) => tools?.includes(answer.tool));
  for (const card of cards) workspace.open(card);
  workspace.showAnswer(answer);
  document.body.classList.add("stage-sole");
  new ResizeObserver(() => ((frameElement as HTMLElement).style.height = `${document.body.offsetHeight}px`)).observe(document.body);
  if (cards.some(({ renderer }) => renderer === "direct")) await mountComponents(scene, workspace);
}

async function showWorkspace(scene: Scene): Promise<void> {
  const workspace = new Workspace(scene);
  keepLayout(scene, workspace);
  void showDock(scene.dock, workspace);
  if (scene.surfaces.some(({ tools }) => tools)) followAnswers(scene.scenario, (answer) => workspace.showAnswer(answer));
  await mountComponents(scene, workspace);
}

const isAlone = window === parent;
if (isAlone) followServer();
const scene = await request(`/_preview/scene${chosenQuery()}`).then(
  (response): Promise<Scene> => response.json(),
  (cause: Error) => part("notices").append(notice("error", "Nothing is shown", cause.message)),
);
if (scene) {
  document.title = `${scene.name} · preview`;
  if (isAlone) showCaller(scene);
  nameCallerInRequests(callerOf(scene));
  watchForProblems(scene);
  await (soleAnswer ? showCardsAlone(scene, soleAnswer) : showWorkspace(scene));
}
