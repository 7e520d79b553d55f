export default ({ amount }) => ({ content: [{ type: "text", text: `Paid <b>${amount}</b>` }] });
