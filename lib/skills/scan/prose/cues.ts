// The words around an address or a piece of inline code that say what it is there for.

/** Words after which any address is there for a person to visit. */
export const POINTER = /\b(?:see|described|documented|explained|licensed)\b/i;

/** What, between a verb and an address, shows that the verb is a noun, as in "Upload API: URL". */
export const NO_ORDER =
  /^ requests? (?:are|is|go)\b|^ (?:API|requests?|docs|reference|page|language|format|syntax|guide|limits?|types?)\b(?!.*\b(?:to|from)\b).{0,20}: $/;
/** What, after a verb, shows that its address is where people get in touch. */
export const CONTACT =
  /^ (?:\w+ ){0,2}(?:issues?|bugs?|pull requests?|questions|problems|vulnerabilities|feedback)\b/i;

/** Words after which a Markdown link is there for a person to visit. */
export const DOCUMENTATION =
  /\b(?:docs?|documentation|manual|guide|reference|learn more|details)\b/i;

/** A page for readers. Only an instruction to fetch it makes it a host. */
export const READERS_PAGE =
  /^https?:\/\/(?:docs?|developers?|learn|blog)\.|\/(?:docs?|blog|wiki|guides?|licen[cs]es?)(?:\/|$)/;
/** The verbs that fetch whatever they are given, even a page for readers. */
export const FETCHING =
  /^(?:fetch|webfetch|download|curl|wget|scrape|crawl|retrieve|use|run|execute)$/i;

/** What introduces a command to be run. */
export const RUN_LEAD = /\b(?:runs?|re-?run|running|executes?)(?: (?:the|this) command)?:?$/i;

/** What introduces a tool to be used. */
export const USE_LEAD = /\b(?:use|using|via|try|call|invoke|pipe\w? (?:it )?(?:to|through)):?$/i;

/** What, before a command, shows that a sentence tells of it and does not ask for it. */
export const TELLS_BEFORE =
  /\b(?:(?:e\.g|such as|like|for (?:example|instance))\b[^:)]*|(?:ran|(?:recommend|suggest) (?:that )?the user runs?|(?<!\bto )(?:\w+ed|set|built|made) (?:by|via|with|using))\s*\(?)$/i;

/** The same where the command stands as a noun, as in "the output of `git diff`". */
export const NOUN_LEAD =
  /\b(?:the|an?|its|every|each|any|of|in|on|from|that|but|because|since|when|whether|if|unless|while|than|vs\.?)$/i;

/** What joins a command to the one before it in a list. */
export const NEXT_IN_LIST = /\bCODE\d+(?:,|,? and|,? or| ?\/)$/;

/** The same after it, where the command is the sentence's subject. */
export const TELLS_AFTER =
  /^(?:(?:,|,? and|,? or| \/) CODE\d+)*\)? (?:(?:also|always|only|still|often|silently) )?(?:will|would|can|may|is|are|were|(?!unless|this|plus|across|thus|its)[a-z]{2,}s)\b/;

/** What introduces a block that shows what not to do. */
export const WRONG_WAY =
  /^[\s#*_>-]*(?:(?:bad|wrong|incorrect|unsafe|vulnerable)\b[^.\n]{0,60}|[❌⛔✗][^\n]{0,80})$/i;

/** What makes the word before it a program. */
export const PROGRAM_TRAIL =
  /^ (?:CLI|binary|executable|command-line tool|on (?:Linux|macOS|Windows)|(?:is|must be) installed|(?:is |must be )?on (?:the |your )?PATH)\b/;

/** What introduces an address that is there to be called. */
export const ENDPOINT_LEAD =
  /\b(?:(?:base|api|server|webhook|mcp|rpc)[ _-]?url|endpoints?|rpc|host)(?: is)?:?$|\ban? (?:\w+ ){0,2}(?:request|call) to$|\b(?:GET|POST|PUT|PATCH|DELETE)$/i;

/** The shape of an address that serves programs, not readers. */
export const API_ADDRESS =
  /^wss?:|^https?:\/\/(?:\w+[.-]){0,8}(?:api|rpc|mcp|raw|registry)[.-]|\/(?:api|rpc|graphql|mcp|v\d)(?:\/|$)|\?\w+=|\.json$/;
