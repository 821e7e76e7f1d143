"""Write a cure into JavaScript or TypeScript."""
