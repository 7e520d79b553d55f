// What the server says of one build. view.go has the other half.

export interface Scene {
  build: string;
  scenario: string;
  name: string;
  userId: string;
  projectId: string;
  agentId: string;
  features: string[];
  skills: { packageId: string; skill: string; title?: string; files?: string[] }[];
  hasPlatformLibrary: boolean;
  /** In the order of loading, so the package's own is last. */
  modules: Module[];
  /** The words of the sources that may be Tailwind classes. */
  classes: string[];
  surfaces: Surface[];
  /** Those that the caller may see, in the order of their positions. */
  dock: DockEntry[];
}

export interface Module {
  name: string;
  built: boolean;
  imports: string[] | null;
  entry: string;
  css?: string;
}

export interface Surface {
  kind: "widget" | "card" | "slot";
  id: string;
  type: string;
  title: string;
  renderer: string;
  import?: string;
  url?: string;
  /** Where an iframe's page is served, if it is one of the package's files. */
  frame?: string;
  singleton?: boolean;
  /** The tools whose results a card draws. */
  tools?: string[];
  /** The features that it requires and the caller does not hold. */
  lacks?: string[];
}

export interface DockEntry {
  label: string;
  /** lucide's name for it. */
  icon: string;
  /** The name of a logo, which is drawn in place of the icon. */
  brand?: string;
  image?: string;
  color?: string;
  section: string;
  dock: string;
  widget?: string;
  title?: string;
  action?: string;
}

/** Fetches from the dev server, and throws its explanation of a refusal. */
export async function request(address: string, init?: RequestInit): Promise<Response> {
  const response = await fetch(address, init);
  if (!response.ok) throw new Error(await response.text());
  return response;
}
