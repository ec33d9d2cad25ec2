// The service of one model. Every answer is checked to come from the model that was last fetched.

/** @import { Answer, Model, Route } from "./types.js" */

/** A little longer than the service's own default limit, whose refusal says more. */
const replyMilliseconds = 12_000;
/** A large model takes its time on a slow connection. */
const bodyMilliseconds = 60_000;

/** The service has loaded another model since it was last fetched. */
export class ModelChanged extends Error {}

export class Failure extends Error {
  /**
   * @param {"unreachable" | "tooSlow" | "refused" | "badSetup"} kind The text that tells of it.
   * @param {string} [detail]
   */
  constructor(kind, detail) {
    super(detail || kind);
    this.kind = kind;
  }
}

export class Service {
  #address;
  /** @type {string | null | undefined} */
  #fingerprint;

  /** @param {string} address That of the model's page, with or without its last slash. */
  constructor(address) {
    this.#address = new URL(address, document.baseURI);
    this.#address.pathname = this.#address.pathname.replace(/\/?$/, "/");
  }

  /**
   * @param {AbortSignal} signal
   * @returns {Promise<Model>}
   */
  async fetchModel(signal) {
    const { body, fingerprint } = await this.#call("v1/model", { signal });
    this.#fingerprint = fingerprint;
    return body;
  }

  /** @param {AbortSignal} signal */
  async hasChanged(signal) {
    const { fingerprint } = await this.#call("v1/model", { method: "HEAD", signal });
    return fingerprint !== this.#fingerprint;
  }

  /**
   * @param {Route} route
   * @param {object} question
   * @param {AbortSignal} signal
   * @returns {Promise<Answer & { answers?: Answer[] }>}
   */
  async ask(route, question, signal) {
    // Without a Content-Type of JSON, a question from another origin needs no preflight.
    const request = { method: "POST", body: JSON.stringify(question), signal };
    const reply = await this.#call(`v1/${route}`, request).catch(async (error) => {
      // A new model refuses the values that it no longer has.
      const isOutdated = error.kind === "refused" && (await this.hasChanged(signal));
      throw isOutdated ? new ModelChanged() : error;
    });
    if (reply.fingerprint !== this.#fingerprint) throw new ModelChanged();
    return reply.body;
  }

  /**
   * @param {Route} route
   * @param {object[]} batch
   * @param {AbortSignal} signal
   */
  async askAll(route, batch, signal) {
    if (batch.length > 1) return (await this.ask(route, { batch }, signal)).answers ?? [];
    return Promise.all(batch.map((question) => this.ask(route, question, signal)));
  }

  /**
   * @param {string} path
   * @param {RequestInit & { signal: AbortSignal }} request
   */
  async #call(path, request) {
    const patience = new AbortController();
    let timer = setTimeout(() => patience.abort(), replyMilliseconds);
    const signal = AbortSignal.any([request.signal, patience.signal]);
    try {
      const address = new URL(path, this.#address);
      const response = await fetch(address, { ...request, signal, cache: "no-cache" });
      clearTimeout(timer);
      timer = setTimeout(() => patience.abort(), bodyMilliseconds);
      const body = request.method === "HEAD" ? {} : await response.json().catch(() => undefined);
      signal.throwIfAborted();
      if (response.ok && body) return { body, fingerprint: response.headers.get("Conet-Model") };
      throw new Failure("refused", body?.error ?? `status ${response.status}`);
    } catch (error) {
      if (error instanceof Failure) throw error;
      throw new Failure(patience.signal.aborted ? "tooSlow" : "unreachable");
    } finally {
      clearTimeout(timer);
    }
  }
}
