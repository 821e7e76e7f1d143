from carom_visualizer.cli import main

if __name__ == "__main__":
    main()
