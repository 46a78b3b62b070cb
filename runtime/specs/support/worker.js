// Evaluates each message's `source`, in which `input` is its other field, and posts the value.

global.onmessage = ({ data }) => {
  postMessage(new Function("input", `return (${data.source})(input);`)(data.input));
};
