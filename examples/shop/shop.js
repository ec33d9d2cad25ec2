// A basket for <conet-configurator>, kept in the browser. It stores products and no prices, which it
// asks the service for. A real shop's server must ask too, since a customer can edit whatever is here.

const configurator = document.querySelector("conet-configurator");
const [addButton, cancelButton, basketDialog] = ["#add", "#cancel", "#basket"].map((id) =>
  document.querySelector(id),
);
/** The id of the item that the configurator is changing, if any. */
let editing;
let latestDrawing = 0;

// Another tab may have changed the basket, so it is read each time.
const readBasket = () => JSON.parse(localStorage.getItem("basket") ?? "[]");

function changeBasket(change) {
  localStorage.setItem("basket", JSON.stringify(change(readBasket())));
  draw();
}

function money(amount, currency) {
  const format = { style: "currency", currency: currency ?? configurator.getAttribute("currency") };
  return amount.toLocaleString("en-IE", format);
}

/** Today's quote for each item. Nothing if the service is down. */
async function fetchQuotes(basket) {
  const body = JSON.stringify({ batch: basket.map(({ product }) => ({ choices: product })) });
  const address = new URL("v1/complete", configurator.getAttribute("src"));
  const response = await fetch(address, { method: "POST", body }).catch(() => undefined);
  return response?.ok ? (await response.json()).answers : [];
}

function rowOf({ attribute, value, rule, amount }, currency) {
  const row = document.createElement("tr");
  row.insertCell().textContent = rule ?? `${attribute.replaceAll("_", " ")}: ${value}`;
  row.insertCell().textContent = money(amount, currency);
  return row;
}

function itemOf({ id, product, link }, quote) {
  const { line, frame, colour, size } = product;
  const item = document.querySelector("#item").content.cloneNode(true);
  const noPrice = quote ? "No longer available" : "No price just now";
  item.querySelector("b").textContent = quote?.lines ? money(quote.price, quote.currency) : noPrice;
  item.querySelector("p").textContent = `A ${line} bike: ${frame}, ${colour}, size ${size}`;
  item.querySelector("details").hidden = !quote?.lines;
  item.querySelector("table").append(...(quote?.lines ?? []).map((each) => rowOf(each, quote.currency)));
  item.querySelector(".change").addEventListener("click", () => {
    configurator.choices = link;
    basketDialog.close();
    edit(id);
  });
  item.querySelector(".remove").addEventListener("click", () => {
    changeBasket((basket) => basket.filter((each) => each.id !== id));
  });
  return item;
}

function edit(id) {
  editing = id;
  addButton.textContent = id ? "Update the basket" : "Add to basket";
  cancelButton.hidden = !id;
}

async function draw() {
  const [basket, drawing] = [readBasket(), ++latestDrawing];
  document.querySelector("#open").textContent = `Basket (${basket.length})`;
  if (!basket.some(({ id }) => id === editing)) edit(undefined);
  if (!basketDialog.open) return;
  const quotes = await fetchQuotes(basket);
  if (drawing !== latestDrawing) return;
  const items = basket.map((item, place) => itemOf(item, quotes[place]));
  document.querySelector("#items").replaceChildren(...items);
  const priced = quotes.filter(({ lines }) => lines);
  const sums = [...Map.groupBy(priced, ({ currency }) => currency)].map(([currency, alike]) =>
    money(alike.reduce((sum, { price }) => sum + price, 0), currency),
  );
  document.querySelector("#sum").textContent = sums.join(" + ") || "–";
}

configurator.addEventListener("conet-change", ({ detail }) => {
  addButton.disabled = !detail.isComplete || detail.price === undefined;
});
addButton.addEventListener("click", () => {
  const { product, link } = configurator.result;
  const item = { id: editing ?? Math.random().toString(36), product, link };
  edit(undefined);
  changeBasket((basket) => {
    const place = basket.findIndex(({ id }) => id === item.id);
    return place < 0 ? [...basket, item] : basket.with(place, item);
  });
});
cancelButton.addEventListener("click", () => edit(undefined));
document.querySelector("#open").addEventListener("click", () => {
  basketDialog.showModal();
  draw();
});
addEventListener("storage", draw);
draw();
