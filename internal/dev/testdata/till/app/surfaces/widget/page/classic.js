window.throwValue = () => {
  throw { status: 409 };
};
window.reject = () => void Promise.reject(new Error("from a promise"));
