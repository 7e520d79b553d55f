export const pattern = "orders/:id";
export const feature = "shop.read";
export const GET = () => ({ status: 200, body: {} });
