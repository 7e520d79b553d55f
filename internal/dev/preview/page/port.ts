// The host's `port`, for a workspace of one user, one project and one agent.
import type { ReactNode } from "react";
import { subscribeRealtime } from "./realtime.ts";
import type { Scene } from "./scene.ts";
import { log, notice } from "./view.ts";
import type { Opening, Workspace } from "./workspace.ts";

type React = typeof import("react");

interface Person {
  userId?: string;
  name?: string;
}

/** Returns a value that React can follow, as its getter, hook and setter. */
function cell<Value>(react: React, value: Value): [() => Value, () => Value, (next: Value) => void] {
  const listeners = new Set<() => void>();
  const subscribe = (listener: () => void): (() => void) => {
    listeners.add(listener);
    return () => void listeners.delete(listener);
  };
  const get = (): Value => value;
  const set = (next: Value): void => {
    value = next;
    for (const listener of listeners) listener();
  };
  return [get, () => react.useSyncExternalStore(subscribe, get), set];
}

/** Returns a member whose effect lies outside the preview. It logs the call. */
function logged(name: string): () => Promise<void> {
  return async () => log(notice("note", `port.${name}()`, "has no effect in the preview."));
}

export function makePort(react: React, scene: Scene, workspace: Workspace): Record<string, unknown> {
  const { userId, projectId, agentId, skills, features } = scene;
  // Each is made once, so that a hook's result can be an effect's dependency.
  const user = { name: userId, email: `${userId}@example.com`, role: "owner", priority: 1 };
  const members = { [userId]: { userId, name: user.name, role: user.role } };
  const agents = { [agentId]: { id: agentId, name: agentId } };
  const agentIds = [agentId];
  const fileMarks = {};
  const [getActiveAgentId, useActiveAgentId, selectAgent] = cell<string | null>(react, agentId);
  const [, useChatCollapsed, setChatCollapsed] = cell(react, false);

  const UserAvatar = ({ name, userId: id }: Person): ReactNode => {
    const title = name ?? id ?? user.name;
    return react.createElement("span", { className: "stage-avatar", title }, [...title][0]?.toUpperCase());
  };
  const UserAvatarStack = ({ users = [user] }: { users?: Person[] }): ReactNode =>
    react.createElement("span", null, ...users.map((person) => react.createElement(UserAvatar, person)));

  return {
    useProjectId: () => projectId,
    getProjectId: () => projectId,
    useUserId: () => userId,
    useCurrentUser: () => user,
    useProjectMembers: () => members,
    getGrantedFeatures: () => features,
    useActiveAgentId,
    getActiveAgentId,
    selectAgent,
    useAgent: (id: string) => (id === agentId ? agents[id] : null),
    useAgentIds: () => agentIds,
    useAgentsById: () => agents,
    useVisibleSkills: () => skills,
    getVisibleSkills: () => skills,
    isDocker: false,
    openWidget: (opening: Opening) => workspace.openWidget(opening),
    updateWidgetState: ({ widgetInstanceId, patch }: { widgetInstanceId: string; patch: object }) => workspace.updateState(widgetInstanceId, patch),
    subscribeRealtime,
    isRealtimeConnected: () => true,
    buildEventStreamUrl: () => {
      void logged("buildEventStreamUrl")();
      return "data:text/event-stream,retry:86400000%0A%0A"; // a stream with no events
    },
    useChatCollapsed,
    setChatCollapsed,
    useFileMarks: () => fileMarks,
    clearFileMark: logged("clearFileMark"),
    reload: logged("reload"),
    reloadAgents: logged("reloadAgents"),
    // Nobody signs out or changes project here, so the listener is never called.
    onClientStateReset: () => () => {},
    components: { UserAvatar, UserAvatarStack },
  };
}
