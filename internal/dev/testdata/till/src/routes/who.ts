export const pattern = "who";
export const feature = "till.read";
export const GET = ({ session }) => ({ status: 200, body: session.userId });
