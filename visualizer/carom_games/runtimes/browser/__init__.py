"""Run a JavaScript or TypeScript game in a browser that Carom starts."""
