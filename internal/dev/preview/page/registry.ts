// The components that modules have registered.
import type { ComponentType } from "react";

export type Component = ComponentType<Record<string, unknown>>;

export interface Registration {
  packageSlug: string;
  componentImport: string;
  Component: Component;
}

export class Registry {
  private entries: Registration[] = [];
  private readonly listeners = new Set<() => void>();

  readonly list = (): Registration[] => this.entries;

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  };

  find(componentImport: string | undefined): Component | undefined {
    return this.entries.findLast((entry) => entry.componentImport === componentImport)?.Component;
  }

  /** Returns the `registry` for one package's install functions. */
  forPackage(id: string): Record<string, unknown> {
    const named = (slug: string, name: string) => (entry: Registration) => entry.packageSlug === slug && entry.componentImport === name;
    const checked = (slug: string): string => {
      if (slug !== id) throw new Error(`the registry was given the packageSlug "${slug}", and the host takes only the package's id, "${id}"`);
      return slug;
    };
    return {
      register: (entry: Registration) => this.replace(named(checked(entry.packageSlug), entry.componentImport), entry),
      unregister: (slug: string, name: string) => this.replace(named(checked(slug), name)),
      unregisterPackage: (slug: string) => this.replace((entry) => entry.packageSlug === checked(slug)),
      resolve: (slug: string, name: string) => this.entries.find(named(slug, name))?.Component,
      list: this.list,
      subscribe: this.subscribe,
    };
  }

  private replace(isRemoved: (entry: Registration) => boolean, ...added: Registration[]): void {
    this.entries = [...this.entries.filter((entry) => !isRemoved(entry)), ...added];
    for (const listener of this.listeners) listener();
  }
}
