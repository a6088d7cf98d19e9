@echo off
rem Double-click this. It installs Singline in its own folder and puts it in the Start menu.
setlocal
if not exist "%~dp0bootstrap.py" goto zipped
pushd "%~dp0.."

call :find_python
if not defined PYTHON call :install Python.Python.3.12 "Python 3.12"
call :find_python
if not defined PYTHON goto no_python
if not exist "%SystemRoot%\System32\msvcp140_1.dll" call :install Microsoft.VCRedist.2015+.x64 "Microsoft's C++ runtime"

%PYTHON% packaging\bootstrap.py install || goto failed
.venv\Scripts\singline.exe desktop || goto failed
start "" .venv\Scripts\singline-window.exe
exit /b 0

:find_python
set PYTHON=
for %%V in (11 13 12) do py -3.%%V -c "" >nul 2>&1 && set PYTHON=py -3.%%V
rem A Python that was installed a moment ago is not on this window's PATH yet.
set "FRESH=%LocalAppData%\Programs\Python\Python312\python.exe"
if not defined PYTHON if exist "%FRESH%" set PYTHON="%FRESH%"
exit /b

:install
choice /m "Singline needs %~2. Install it now"
if not errorlevel 2 winget install --exact --source winget --id %1
exit /b

:zipped
echo Extract the whole ZIP file first, then run this from the extracted folder.
goto stop
:no_python
echo Install Python 3.12 from https://www.python.org/downloads/ and run this again.
goto stop
:failed
echo Singline could not be set up, for the reason above. It is safe to run this again.
:stop
pause
exit /b 1
