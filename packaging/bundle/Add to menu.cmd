@echo off
"%~dp0singline.exe" desktop
pause
