"""Names that a runtime, the compiler or a test framework supplies."""

import re

_LANGUAGE = """
    arguments undefined globalThis eval isFinite isNaN parseFloat parseInt decodeURI decodeURIComponent
    encodeURI encodeURIComponent escape unescape NaN Infinity Object Function Boolean Symbol Number BigInt
    Math Date String RegExp Array Map Set WeakMap WeakSet WeakRef ArrayBuffer SharedArrayBuffer DataView
    Atomics JSON Promise Proxy Reflect Intl Iterator Temporal WebAssembly FinalizationRegistry
    DisposableStack AsyncDisposableStack await yield
"""
_TYPES = """
    any bigint const intrinsic never null object unknown Partial Required Readonly Record Pick Omit Exclude
    Extract NonNullable Parameters ConstructorParameters ReturnType InstanceType ThisType Awaited Uppercase
    Lowercase Capitalize Uncapitalize NoInfer Iterable IterableIterator Generator AsyncGenerator
    AsyncIterable AsyncIterator AsyncIterableIterator PromiseLike ArrayLike PropertyKey PropertyDescriptor
    Disposable AsyncDisposable ReadonlyArray ReadonlyMap ReadonlySet IteratorResult JSX React NodeJS Express
    Chai jQuery Transferable BufferSource BufferEncoding JsonWebKey Algorithm KeyUsage Timer Console
"""
_RUNTIMES = """
    process require module exports global Buffer Bun Deno __dirname __filename console setTimeout
    clearTimeout setInterval clearInterval setImmediate clearImmediate queueMicrotask structuredClone
    reportError fetch atob btoa crypto performance gc define chrome browser importScripts clients
    registration skipWaiting
"""
_BROWSERS = """
    window self document navigator location history screen top parent frames opener origin name event status
    length localStorage sessionStorage indexedDB caches cookieStore customElements scheduler speechSynthesis
    visualViewport alert confirm prompt open close closed print focus blur stop postMessage addEventListener
    removeEventListener dispatchEvent getComputedStyle getSelection matchMedia createImageBitmap
    requestAnimationFrame cancelAnimationFrame requestIdleCallback cancelIdleCallback innerWidth innerHeight
    outerWidth outerHeight devicePixelRatio scroll scrollX scrollY scrollTo scrollBy pageXOffset pageYOffset
    screenX screenY navigation isSecureContext crossOriginIsolated onmessage onerror onload trustedTypes
    Request Response Headers Body FormData Blob File FileList FileReader URL URLSearchParams URLPattern
    Image Audio Option Text Comment Node NodeList NodeFilter Attr Range Selection Document DocumentFragment
    ShadowRoot Window Worker SharedWorker WebSocket EventSource EventTarget EventListener Notification
    Navigator Location History Storage Screen Cache CacheStorage Crypto CryptoKey CryptoKeyPair SubtleCrypto
    TextEncoder TextDecoder AbortController AbortSignal MessageChannel MessagePort BroadcastChannel
    XMLHttpRequest XMLSerializer Performance Animation Keyframe Touch DataTransfer Clipboard ClipboardItem
    ImageData ImageBitmap Path2D OffscreenCanvas FontFace Permissions Plugin Lock Report Credential
    Highlight Geolocation Gamepad Scheduler
"""
_TEST_FRAMEWORKS = """
    describe it test expect suite context specify before after beforeEach afterEach beforeAll afterAll setup
    teardown suiteSetup suiteTeardown xit xtest xdescribe fit fdescribe jest vi vitest jasmine spyOn fail
    pending assert expectTypeOf assertType expectAsync onTestFinished onTestFailed cy Cypress page device
    element by waitFor
"""
_NAMED = set(" ".join([_LANGUAGE, _TYPES, _RUNTIMES, _BROWSERS, _TEST_FRAMEWORKS]).split())
# The web's many interfaces, and what bundlers and compilers put in, as `__DEV__` and Svelte's `$state`.
_PATTERN = re.compile(
    r"(HTML|SVG|CSS|DOM|IDB|RTC|GPU|WebGL|Media"
    r"|Audio|Canvas|Speech|Performance|ServiceWorker|FileSystem)([A-Z0-9]\w*)?"
    r"|\w*(Error|Event|Element|Observer|ObserverEntry|Stream|Init|Node)"
    r"|(Big)?(Int|Uint|Float)\d+\w*Array"
    r"|(Readable|Writable|Transform)Stream\w+|__\w+|\$\w*|GM_\w+"
)


def is_global(name: str) -> bool:
    return name in _NAMED


def may_be_global(name: str) -> bool:
    return _PATTERN.fullmatch(name) is not None
