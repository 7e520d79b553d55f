export const state = { ctx: undefined, inits: 0, calls: 0 };

export function init(ctx) {
  if (ctx.session.userId === "unlucky") throw new Error("init refused");
  state.ctx = ctx;
  state.inits++;
  return state;
}
