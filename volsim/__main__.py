from volsim._cli import main

main()
