export const pattern = "lab/:id/*";
export const feature = "lab.use";

export const GET = ({ path, query, body, session }, { ctx }) => ({
  status: 200,
  body: [path, query, body, session.userId, ctx.context.packageId, ctx.context.trust],
});

export function POST({ body }, { ctx }) {
  if (body.throws) throw new Error("route boom");
  if (body.call) return { status: 200, body: ctx.callRoute(...body.call) };
  return { status: 200, body: "x".repeat(body.size ?? 0), headers: body.headers };
}
