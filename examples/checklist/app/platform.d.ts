// What the build supplies and TypeScript cannot see.

declare module "*.css";

declare module "@neuralis/package-system/client/shared-modules" {
  export function publishSharedModule(id: string, namespace: object): void;
}
